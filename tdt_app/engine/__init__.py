"""Arrays in, arrays out: term vectors, reductions, filters, routing, stories and evaluation."""
