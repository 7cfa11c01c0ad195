// The reference date model in ONNX Runtime Web: the counterpart of nmt/reference/attention.py.
import * as ort from "./node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs";

const OUTPUT_LENGTH = 10;
ort.env.wasm.numThreads = 1;

/** Load the checkpoint at the URL `folder`, and return a function from a text to { iso } or { reason }. */
export async function loadReader(folder) {
  const json = async (name) => (await fetch(`${folder}/${name}`)).json();
  const { max_input: length } = await json("manifest.json");
  const { alphabet, symbols } = await json("vocabulary.json");
  const encoder = await ort.InferenceSession.create(`${folder}/encoder.onnx`);
  const step = await ort.InferenceSession.create(`${folder}/step.onnx`);

  return async (text) => {
    const simple = [...text.toLowerCase().replace(/[,\s]+/g, " ").trim()];
    if (!simple.length || simple.length > length) return { reason: `This model reads 1 to ${length} characters.` };
    const ids = simple.map((character) => alphabet.indexOf(character) + 1);
    if (ids.includes(0)) return { reason: "It has a character that this model never saw." };
    if (!/\d/.test(text)) return { reason: "It has no digits." };

    const padded = Int32Array.from({ length }, (_, position) => ids[position] ?? 0);
    let state = await encoder.run({ ids: new ort.Tensor(padded, [1, length]) });
    let output = "";
    while (output.length < OUTPUT_LENGTH) {
      const { scores, next_hidden: hidden, next_cell: cell } = await step.run(state);
      output += symbols[scores.data.indexOf(Math.max(...scores.data))];
      state = { ...state, hidden, cell };
    }
    return exists(output) ? { iso: output } : { reason: `The model wrote ${output}, which is not a date that exists.` };
  };
}

/** JavaScript rolls 31 February over into March, so a real date is one that comes back unchanged. */
function exists(iso) {
  const date = new Date(`${iso}T00:00:00Z`);
  return date.getUTCFullYear() > 0 && date.toISOString().startsWith(iso);
}
