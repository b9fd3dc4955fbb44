# Puts conda-forge's Verilator in .tools, unless one that cocotb can use (5.036 on) is installed.
set -eu
. "$(dirname "$0")/packages.sh"

if ! have c++; then
    echo "Verilator needs a C++ compiler: installing one."
    install_packages g++ gcc-c++ gcc gcc
fi
if have verilator && verilator --version | awk '{ exit !($2 >= 5.036) }'; then
    exit 0
fi
for conda in micromamba mamba conda; do
    if have $conda; then
        echo "Installing Verilator from conda-forge into .tools"
        $conda create --yes --quiet --prefix "$PWD/.tools/verilator" \
            --override-channels --channel conda-forge 'verilator>=5.036'
        mkdir -p .tools/bin
        ln -sf ../verilator/bin/verilator ../verilator/bin/verilator_coverage .tools/bin/
        exit 0
    fi
done
if have brew; then
    echo "Running: brew install verilator"
    exec brew install verilator
fi
echo "Verilator 5.036 or later is not installed, and it takes micromamba, conda or brew to get it." >&2
[ -z "${CI:-}" ] || exit 3
echo "The tests that need it will be skipped." >&2
