# Sourced by the other tools: `environment NAME EXTRAS` makes or refreshes a virtual environment
# under .venv/ and puts it first on the PATH.

project=$(cd "$(dirname "$0")/.." && pwd)

environment() {
    venv="$project/.venv/$1"
    wanted="$project $(cksum < "$project/pyproject.toml")"
    if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing wikitool into .venv/$1 ..." >&2
        "${PYTHON:-python3}" -m venv --clear "$venv"
        "$venv/bin/python" -m pip install -q --disable-pip-version-check -e "$project$2"
        echo "$wanted" > "$venv/installed"
    fi
    PATH="$venv/bin:$PATH"
}
