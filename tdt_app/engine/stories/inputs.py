"""The networks' inputs, by name. `evidence.py` works them out, and the fitted file must list the same names.

The query is the arriving document, or for a merge the strand that it joined. The other is a candidate's strand, or for
a link a document. A share of a profile is the length of that part of its unit vector.
"""

import numpy as np

TERMS = (
    "cosine",
    "log_cosine",
    "mean_cosine",  # between their documents
    "relative_cosine",  # the same, over that within each
    "covered",  # the other's share that the query has too
    "met",  # the query's share that the other has too
    "typical",  # the same, by how many of the other's documents have each term
    "exclusive",  # the same, by how few documents elsewhere have it
    "shared_terms",
    "exclusive_terms",
    "surprise",  # the rarities of the shared terms, summed
    "most_exclusive",
    "shared_numbers",
    "shared_names",
    "names_covered",
    "names_missed",
    "names_met",
    "names_unmet",
    "lead_covered",
    "lead_met",
    "core_covered",  # of the terms that most of the other's documents have
    "heaviest_missed",
    "heaviest_name_missed",
    "heaviest_unmet",
    "heaviest_name_unmet",
    "familiar_unmet",  # terms that other stories have
    "tightness",  # the length of the mean of the other's documents: a runaway story is loose
    "query_terms",
    "other_terms",
    "other_size",
)
MEANING = (
    "meaning",  # the cosine of the embeddings
    "mean_meaning",
    "relative_meaning",
    "centred_meaning",  # less what the language's documents have in common
    "other_cohesion",  # the mean cosine between the other's documents
    "query_background",  # the mean cosine to the documents of the other's language
    "other_background",
)
PAIR = (  # the document beside the other's nearest one
    "nearest_cosine",
    "log_nearest_cosine",
    "nearest_meaning",
    "resemblance",
    "unseen",  # the document's share in terms never seen before
    "known",  # the lesser of their shares of terms that have word vectors
    "counted",  # documents of its language so far
    "nearest_is_dated",
    "days_from_nearest",
    "same_day",
)
STORY = (
    "fit",  # the mean cosine at which the other's documents joined it
    "latest_cosine",
    "latest_is_dated",
    "days_from_latest",
    "days_running",
    "rows_from_latest",
    "rows_from_nearest",
    "share_of_rows_from_latest",
    "pace",
    "nearest_is_weak",
)
RIVALS = (  # the other candidates
    "best_rival",
    "second_rival",
    "mean_rival",
    "closest_rival",
    "lead_over_best",
    "lead_over_mean",
    "lead_over_closest",
    "better_rivals",
    "share_of_votes",
    "votes",
    "candidates",
    "best_rival_meaning",  # of those in the other's language
    "mean_rival_meaning",
    "meaning_lead",
    "nearest_meaning_lead",
    "share_of_embedded_votes",
)
AVERAGES = (  # what is usual in this stream, which tells how broad and how long its stories are
    "usual_cosine",
    "usual_meaning",
    "usual_crowd",
    "usual_unseen",
    "usual_rows",
    "usual_days",
    "rows_beyond_usual",  # from the other's latest document
    "days_beyond_usual",
)
MERGING = ("query_fit", "query_tightness", "query_cohesion", "query_size", "rows_together", "rows_apart", "is_older")
NAMES = (*TERMS, *MEANING, *PAIR, *STORY, *RIVALS, *AVERAGES, *MERGING)
INPUTS = len(NAMES)

# `inputs` overlays the named fields, so a network reads as one row what was written by name.
EVIDENCE = np.dtype(
    {
        "names": [*NAMES, "inputs"],
        "formats": [*["f4"] * INPUTS, ("f4", INPUTS)],
        "offsets": [*range(0, 4 * INPUTS, 4), 0],
    },
    align=True,
)
