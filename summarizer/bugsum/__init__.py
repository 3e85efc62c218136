"""The `bugsum` method: Liu et al., "How to cherry pick the bug report for better summarization?" (EMSE 2021).

The paper's sections, by module:
    3.1    Tokens and stems: `text`
    3.2.1  Explicit and ambiguous replies: `behaviours`, with the topic words of `lexicon`
    3.2.2  Believability: `measures` and `summarizer.believability`. The opinion model: `classifier`
    3.3    The auto-encoder: `encoder`. The full-text vector: `selection`
    3.4    Beam search: `search`
    3.5    Information types and enhancement: `classifier`, `enhancement`
    4      Corpora, baselines, metrics and control models: `summarizer.evaluation`

Where the paper is silent:
- Names split at dots, underscores and capitals. Each URL, hash and number is one word of its kind.
- tf-idf is the count in the report times log(reports / reports with the word), scaled to length 1.
- Rule 1's explicit opinion is an OPscore of at least 0.8 either way.
- A reply judges the sentences that it quotes, or else those that share a topic word with it. A name or a number with
  no such sentence judges the whole comment. The reply's sentence with the firmest opinion is the one that judges.
- Word vectors have 64 dimensions, from the SVD of pointwise mutual information for 6,000 stems, and stay frozen.
- Enhancement gets the last tenth of the budget.

docs/papers.md has the results and the departures.
"""
