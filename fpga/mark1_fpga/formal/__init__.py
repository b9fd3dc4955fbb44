"""Formal proofs of a generated core. See docs/proofs.md."""

from mark1_fpga.formal.prover import Finding, Outcome, findings

__all__ = ["Finding", "Outcome", "findings"]
