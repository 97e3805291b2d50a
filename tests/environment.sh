# What the `run` scripts in the folders beside this file share. Each sets `here` to its own folder, and then sources this file.

# make_environment CACHE NAME: installs the packages of $here/NAME.txt in CACHE/NAME.
make_environment() {
    if [ ! -x "$1/uv/bin/uv" ]; then
        python3 -m pip install --quiet --root-user-action=ignore --target "$1/uv" uv==0.13.15
    fi
    python=$(python3 -c 'import sys; print(sys.executable)')
    [ -d "$1/$2" ] || "$1/uv/bin/uv" venv --quiet --python "$python" "$1/$2"
    "$1/uv/bin/uv" pip sync --quiet --python "$1/$2" "$here/$2.txt"
}
