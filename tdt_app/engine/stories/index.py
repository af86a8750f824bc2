"""The inverted index, which nominates a few stories for a document however many there are."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.stories.profiles import heaviest
from tdt_app.engine.stories.records import CANDIDATES, NEIGHBOURS, POSTINGS, TALLIES, Record, as_int

POSTED_TERMS = 32
_QUERY_TERMS = 48
_ROW_MASK = (1 << 24) - 1  # a posting holds a row's low bits, which tell its age


@kernel
def post(row: int, document: Record, vocabulary: NDArray, postings: NDArray, totals: Record, work: Record) -> None:
    """List a document under its heaviest terms."""
    for at in range(document.length):
        work.values[at] = document.entries[at] & 255
    count = heaviest(work.values[:], document.length, POSTED_TERMS, work.chosen)
    for choice in range(count):  # loops of their own, so that the cache misses overlap
        work.lists[choice] = vocabulary[document.entries[work.chosen[choice]] >> 11].listed
    for choice in range(count):
        work.values[choice] = postings[work.lists[choice], 0] | postings[work.lists[choice], POSTINGS - 1]
    for choice in range(count):
        entry, listed = document.entries[work.chosen[choice]], as_int(work.lists[choice])
        if listed == 0:
            totals.lists += 1
            listed = vocabulary[entry >> 11].listed = totals.lists
        for at in range(POSTINGS - 1, 0, -1):
            postings[listed, at] = postings[listed, at - 1]
        postings[listed, 0] = (row & _ROW_MASK) << 8 | entry & 255


@kernel
def neighbours(rows: int, reach: int, vocabulary: NDArray, postings: NDArray, work: Record) -> int:
    """Find the documents most like the query among the `reach` latest of `rows`. Returns how many.

    `work.chosen` then gives their places in `work.touched` (rows) and `work.tallies` (partial cosines).
    """
    query, touched = work.query, 0
    for place in range(query.length):
        work.values[place] = query.weights[place] * (work.frequencies[place] > 1)
    keys = heaviest(work.values[:], query.length, _QUERY_TERMS, work.chosen)
    for key in range(keys):
        work.lists[key] = vocabulary[query.terms[work.chosen[key]]].listed
    for key in range(keys):
        listed, weight = work.lists[key], query.weights[work.chosen[key]] / np.float32(255)
        for at in range(POSTINGS):
            posting = as_int(postings[listed, at])
            age = (rows - 1 - (posting >> 8)) & _ROW_MASK
            if posting == 0 or age >= reach:
                break
            row, slot = rows - 1 - age, age & (TALLIES - 1)
            tally = work.tally_places[slot]
            while tally < touched and work.tally_slots[tally] == slot and work.touched[tally] != row:
                slot = (slot + 1) & (TALLIES - 1)
                tally = work.tally_places[slot]
            if tally >= touched or work.tally_slots[tally] != slot:  # stale, so the table never needs clearing
                tally = work.tally_places[slot] = touched
                work.touched[tally], work.tally_slots[tally], work.tallies[tally] = row, slot, 0
                touched += 1
            work.tallies[tally] += weight * np.float32(posting & 255)
    return heaviest(work.tallies[:], touched, NEIGHBOURS, work.chosen)


@kernel
def story_of(row: int, stories: NDArray) -> int:
    story = as_int(stories[row].of_document)
    while stories[story].merged_into != story:
        story = as_int(stories[story].merged_into)
    stories[row].of_document = story
    return story


@kernel
def nominate(found: int, stories: NDArray, candidates: NDArray, work: Record) -> int:
    """Group the neighbours by story, and put the likeliest stories first in `candidates`. Returns how many."""
    count = 0
    for neighbour in range(found):
        row, tally = as_int(work.touched[work.chosen[neighbour]]), work.tallies[work.chosen[neighbour]]
        story, at = story_of(row, stories), 0
        while at < count and candidates[at].story != story:
            at += 1
        candidate = candidates[at]
        if at == count:
            candidate.story, candidate.votes, candidate.closest = story, 0, 0
            count += 1
        if tally > candidate.closest:
            candidate.nearest, candidate.closest = row, tally
        candidate.votes += tally * tally
    for at in range(count):
        work.values[at] = candidates[at].closest * candidates[at].votes ** 0.25
    count = heaviest(work.values[:], count, CANDIDATES, work.chosen)
    for at in range(count):
        candidates[at] = candidates[work.chosen[at]]
    return count
