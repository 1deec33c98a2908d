"""People, the gate, approvals and the audit log."""
