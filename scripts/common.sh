# Shared by the scripts beside it, which it leaves in the checkout's top folder.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# A Python tool brings a CMake of its own into build/venv. Two versions of CMake that take turns in one build tree
# compile everything anew, so each script keeps to the one that was on the PATH at its start.
outer_path=$PATH
cmake() { "$(PATH=$outer_path type -P cmake)" "$@"; }
ctest() { "$(PATH=$outer_path type -P ctest)" "$@"; }

fail() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# install_packages [MARK...]: installs those of the unmarked and the MARKed packages that are missing.
install_packages() {
  local package mark missing=()
  while read -r package mark _; do
    [[ -n $package && (-z $mark || " $* " == *" $mark "*) ]] || continue
    [[ $(dpkg-query -W -f ' ${db:Status-Status}' "$package" 2>/dev/null) == *" installed"* ]] ||
      missing+=("$package")
  done <<<"$(sed 's/#.*//' scripts/packages.txt)"
  ((${#missing[@]})) || return 0

  command -v apt-get >/dev/null ||
    fail "only Debian and Ubuntu are set up by script; install the like of ${missing[*]}, then use CMake"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "packages are missing; as root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update, yet the packages may well come from the others.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the Python tools in build/venv and makes that the python3 of every child process.
use_python_tools() {
  export VIRTUAL_ENV=$PWD/build/venv
  if ! cmp -s tests/requirements.txt "$VIRTUAL_ENV/requirements.txt"; then
    echo "Installing Python tools in build/venv"
    python3 -m venv "$VIRTUAL_ENV"
    "$VIRTUAL_ENV/bin/pip" install --quiet --disable-pip-version-check -r tests/requirements.txt
    cp tests/requirements.txt "$VIRTUAL_ENV"
  fi
  export PATH=$VIRTUAL_ENV/bin:$PATH
}

# build PRESET [CMAKE_OPTION...]: goes on past a file that fails, to show every error.
build() {
  cmake --log-level=WARNING --preset "$@" >/dev/null
  cmake --build --preset "$1" --parallel "$jobs" -- -k 0
}

# use_wheel PRESET: packs that finished build as a wheel, and installs it where every child Python finds it.
use_wheel() {
  local tree=$PWD/build/$1 pip=(pip --quiet --disable-pip-version-check)
  rm -rf "$tree/wheel" "$tree/site"
  SIMWEFT_BUILD=$tree "${pip[@]}" wheel --no-build-isolation --no-deps --wheel-dir "$tree/wheel" \
    --config-settings build-dir="$tree/extension" .
  "${pip[@]}" install --no-deps --no-index --target "$tree/site" "$tree"/wheel/*.whl
  export PYTHONPATH=$tree/site
}
