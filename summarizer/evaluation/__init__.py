"""Score the methods on the BugSum corpora, beside baselines and the figures of its paper."""
