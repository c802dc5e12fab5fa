"""Install a spaCy pipeline into the running Python, from conda-forge or by `spacy download`."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

PATIENCE_SECONDS = 10


def from_conda_forge(name: str) -> bool:
    if not shutil.which("micromamba"):
        return False
    series = ".".join(version("spacy").split(".")[:2])
    impatient = {"MAMBA_REMOTE_CONNECT_TIMEOUT_SECS": str(PATIENCE_SECONDS), "MAMBA_REMOTE_MAX_RETRIES": "1"}
    with TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "prefix"
        command = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
        command += ["--override-channels", "--channel", "conda-forge", f"spacy-model-{name}={series}"]
        if subprocess.run(command, env=impatient | os.environ, check=False).returncode:
            return False
        # spaCy finds a pipeline by name through the .dist-info folder beside the package.
        records = list(prefix.rglob(f"{name}-*.dist-info"))
        for record in records:
            for folder in (record, record.with_name(name)):
                shutil.copytree(folder, Path(sysconfig.get_path("purelib")) / folder.name, dirs_exist_ok=True)
    return bool(records)


def from_spacy(name: str) -> bool:
    from spacy import about

    # `spacy download` sets no timeout, so behind a firewall it would hang.
    try:
        urlopen(about.__compatibility__, timeout=PATIENCE_SECONDS).close()
    except OSError as error:
        print(f"spaCy's downloads are out of reach: {error}", file=sys.stderr)
        return False
    return subprocess.run([sys.executable, "-m", "spacy", "download", name], check=False).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="a pipeline such as en_core_web_sm")
    name = parser.parse_args().name
    # Without micromamba, the first route is passed over at once.
    if not (find_spec(name) or from_conda_forge(name) or from_spacy(name)):
        sys.exit(f"Could not install {name}, from conda-forge (with micromamba) or by `spacy download`.")


if __name__ == "__main__":
    main()
