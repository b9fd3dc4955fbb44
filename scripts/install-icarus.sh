# Installs Icarus Verilog if it is absent.
set -eu
. "$(dirname "$0")/packages.sh"

if ! have iverilog; then
    echo "Icarus Verilog is not installed: installing it."
    install_packages iverilog iverilog iverilog icarus-verilog
fi
