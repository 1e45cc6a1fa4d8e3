# shellcheck shell=bash
# Sourced by every suite: installs what the suite names, when it is missing.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=${DLX_TOOLS:-$ROOT/.tools} # downloads and virtual environments
BUILD=$ROOT/build                # each suite builds in a folder of its own below this
VENV=$TOOLS/venv
mkdir -p "$TOOLS" "$BUILD"
cd "$ROOT"

say() { printf '== %s\n' "$*"; }
die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}
# Says what a suite leaves out, and why. tests/run looks for these lines. A suite that leaves out
# everything also exits with 77.
skipped() { say "skipped: $*"; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
        sudo "$@"
    else
        return 1
    fi
}

# need_debian PACKAGE...: for suites that run on Debian and its relatives only.
need_debian() {
    command -v apt-get >/dev/null || die "this suite needs Debian's packages: $*"
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "installing ${missing[*]}"
    (
        flock 9 # suites may run side by side, and apt may not
        as_root apt-get -qq update &&
            as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
                install --no-install-recommends "${missing[@]}" >/dev/null
    ) 9>"$TOOLS/apt.lock" || die "could not install; run: sudo apt-get install ${missing[*]}"
}

# need_system 'CHECK' DEBIAN FEDORA HOMEBREW: installs a package unless the command CHECK succeeds.
need_system() {
    eval "$1" >/dev/null 2>&1 && return 0
    if command -v apt-get >/dev/null; then
        need_debian "$2"
    elif command -v dnf >/dev/null; then
        as_root dnf -q -y install "$3" || true
    elif command -v brew >/dev/null; then
        brew install "$4" || true
    fi
    eval "$1" >/dev/null 2>&1 ||
        die "please install $2 (Debian, Ubuntu), $3 (Fedora) or $4 (Homebrew), and run this again"
}

# need_venv FOLDER REQUIREMENTS: a virtual environment with that file's packages in it.
need_venv() {
    local stamp
    stamp=$1/installed-$(cksum <"$2" | cut -d' ' -f1)
    [ ! -e "$stamp" ] || return 0
    need_system 'python3 -c "import ensurepip, venv"' python3-venv python3 python
    say "installing the packages of ${2#"$ROOT"/}"
    mkdir -p "$1"
    (
        ! command -v flock >/dev/null || flock 9 # as for apt
        [ -x "$1/bin/python" ] || python3 -m venv "$1"
        "$1/bin/python" -m pip install -q -r "$2"
    ) 9>"$1.lock" || die "pip could not install $2 into $1"
    touch "$stamp"
}

# need_wheel NAME VERSION: installs one wheel, without its dependencies, in $TOOLS/NAME-VERSION.
need_wheel() {
    local folder=$TOOLS/$1-$2
    [ ! -e "$folder/installed" ] || return 0
    say "installing $1 $2"
    python -m pip install -q --no-deps --upgrade --target "$folder" "$1==$2"
    touch "$folder/installed"
}

# need_conda FOLDER PACKAGE...: an environment with those packages of conda-forge in it.
need_conda() {
    local folder=$1 stamp
    shift
    stamp=$folder/conda-$(cksum <<<"$*" | cut -d' ' -f1)
    [ ! -e "$stamp" ] || return 0
    command -v micromamba >/dev/null ||
        die "this suite takes $* from conda-forge, and needs micromamba for that. Install" \
            "conda-forge's micromamba package, or Homebrew's, on your PATH, and run this again"
    say "installing $*"
    mkdir -p "$(dirname "$folder")"
    micromamba create --yes --no-pyc --prefix "$folder" --override-channels --channel conda-forge \
        "$@" >"$folder.log" 2>&1 || {
        cat "$folder.log"
        die "micromamba could not install $*"
    }
    touch "$stamp"
}

# A compiler, Meson, Ninja, NumPy, pytest, cmocka, and DLPACK_INCLUDE: where dlpack/dlpack.h is.
need_basics() {
    need_system 'command -v "${CC:-cc}"' build-essential gcc gcc
    need_system 'command -v pkg-config' pkg-config pkgconf pkgconf
    need_system 'pkg-config --exists cmocka' libcmocka-dev libcmocka-devel cmocka
    need_venv "$VENV" "$ROOT/tests/requirements.txt"
    PATH=$VENV/bin:$PATH
    DLPACK_INCLUDE=$(python tests/support/find_dlpack.py)
    export PATH DLPACK_INCLUDE
}

# configure NAME [MESON OPTION...]: sets up $BUILD/NAME, or brings its options up to date.
configure() {
    local folder=$BUILD/$1 again=
    shift
    [ ! -e "$folder/build.ninja" ] || again=--reconfigure
    meson setup $again "$folder" -Dtests=enabled -Dwerror=true "$@" >"$folder.log" 2>&1 || {
        cat "$folder.log"
        die "meson setup failed"
    }
}
