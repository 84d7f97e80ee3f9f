"""Keep and find knowledge: workflows, targets, transitions and their retention."""
