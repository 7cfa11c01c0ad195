"""Install programs from conda-forge into a folder, with no root and no conda: `get_programs.py FOLDER NAME...`."""

import asyncio
import sys

import rattler


async def install(folder: str, names: list[str]) -> None:
    """Put the programs in `folder`/bin."""
    packages = await rattler.solve(["conda-forge"], names, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(packages, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
