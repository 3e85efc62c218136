"""LexRank over text, code and XML together (Ponzanelli, Mocci and Lanza, 2015). See docs/holirank.md.

The paper's sections, by module:
    II    PageRank over the graph of similar units: `method` and `summarizer.lexrank`
    II-A  Island parsing of incomplete code: `snippets`, `grammars`
    II-B  Types, variables and invocations: `islands`, `names`, `traces`. Natural language: `meta`
    II-C  The similarity: `similarity`
    II-D  The top units by percentage: `summarizer.extracts`

Where the paper is silent:
- Sets of names are compared by Jaccard's index. A qualified type also counts under its simple name.
- A unit carries a kind of meta-information when it has at least one name or word of that kind.
- The terms of tf-idf are Porter stems, with the thread's units as documents. A stop list lowers precision.
- The threshold is 0.1, the first of the paper's two examples, and the damping factor 0.85.
- A percentage is rounded down, which fits the paper's table I.

To add a language, add its tree-sitter wheel to `pyproject.toml`, and a query to `grammars.GRAMMARS`.
"""
