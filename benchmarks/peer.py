"""The peer that speed and quality are measured against: sumy's LexRank, as a process of its own.

    python -m benchmarks.peer THREADS.jsonl > summaries.jsonl

It is set up as sumy's manual has it, with the English stemmer and stop words. NLTK's Punkt runs untrained, since
its trained data would have to be downloaded. Nothing of bugbrief is imported.
"""

import json
import sys
from pathlib import Path
from typing import Any

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

WORDS, LINES = 250, 12


class Offline(Tokenizer):
    def _get_sentence_tokenizer(self, language: str) -> PunktSentenceTokenizer:
        return PunktSentenceTokenizer()

    def _get_word_tokenizer(self, language: str) -> NLTKWordTokenizer:
        return NLTKWordTokenizer()


class LexRank:
    def __init__(self) -> None:
        self._tokenizer, self._lexrank = Offline("english"), LexRankSummarizer(Stemmer("english"))
        self._lexrank.stop_words = get_stop_words("english")

    def summarize(self, thread: dict[str, Any]) -> list[dict[str, Any]]:
        """The items of a summary record, within bugbrief's default budget."""
        found = [
            (comment["number"], Sentence(text, self._tokenizer))
            for comment in thread["comments"]
            for paragraph in comment["body"].replace("\r", "").split("\n\n")
            for text in self._tokenizer.to_sentences(" ".join(paragraph.split()))
        ]
        number_of = {id(sentence): number for number, sentence in found}
        chosen = self._lexrank(ObjectDocumentModel([Paragraph([sentence for _, sentence in found])]), within_budget)
        return [{"section": "status", "comment": number_of[id(one)], "text": str(one)} for one in chosen]


def within_budget(best_first: list[Any]) -> list[Any]:
    chosen, left = list[Any](), WORDS
    for rated in best_first:
        if len(chosen) < LINES and (words := len(str(rated.sentence).split())) <= left:
            chosen.append(rated)
            left -= words
    return chosen


def main(path: Path) -> None:
    peer = LexRank()
    for thread in map(json.loads, path.read_bytes().splitlines()):
        print(json.dumps({"id": thread["id"], "items": peer.summarize(thread)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
