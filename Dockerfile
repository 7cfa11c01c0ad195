# One image for the workers, the bot and the `nmt` command. It holds no TensorFlow.
FROM python:3.11-slim AS build
# "[hub]" adds what `nmt models add` needs to convert models, PyTorch included.
ARG EXTRAS=""
COPY . /src
RUN python -m venv /opt/nmt && /opt/nmt/bin/pip install --no-cache-dir -c /src/constraints.txt "/src${EXTRAS}"

FROM python:3.11-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 10001 nmt && install -d -o nmt -g nmt /models /data
COPY --from=build /opt/nmt /opt/nmt
ENV PATH=/opt/nmt/bin:$PATH
ENV NMT_MODELS_DIR=/models
ENV NMT_BOT_DATABASE=/data/settings.sqlite3
USER 10001
CMD ["nmt", "worker"]
