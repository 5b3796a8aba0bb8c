"""What the UI shows of agents: the Abilities that they may invoke, and their runs as they happen."""
