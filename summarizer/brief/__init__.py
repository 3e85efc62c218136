"""The default method: a network learned from answer keys judges each unit, and the best lines are chosen."""
