# Sourced by `run` and `test`: installs what is missing, and puts .venv on the PATH.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv
SYSTEM_LIBRARIES=(
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libgl1-mesa-dri libglib2.0-0 libglx-mesa0
    libosmesa6 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0
    libxcb-xinerama0 libxkbcommon-x11-0
)
PARAVIEW_PACKAGES=(iproute2 paraview python3-h5py python3-paraview python3-scipy)

# Debian and Ubuntu only. Desktops of other systems have these libraries already.
install_system_packages() {
    command -v apt-get >/dev/null || return 0
    local installed package missing=() as_root=()
    installed=" $(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed' | tr ',\n' '  ')"
    for package; do [[ $installed == *" $package "* ]] || missing+=("$package"); done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# $1 is the extras to install, such as "[dev]". The stamp is the pyproject.toml that was installed.
install_python_packages() {
    local stamp="$VENV/installed$1"
    if ! cmp -s "$ROOT/pyproject.toml" "$stamp"; then
        echo "Installing Capsule Viewer in $VENV" >&2
        python3 -c 'import ensurepip' 2>/dev/null || install_system_packages python3-venv
        python3 -m venv "$VENV"
        "$VENV/bin/python" -m pip install --quiet --editable "$ROOT$1" >&2
        cp "$ROOT/pyproject.toml" "$stamp"
    fi
    export PATH=$VENV/bin:$PATH
}
