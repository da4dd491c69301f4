# What reports quote, from the table of QEvasion dev in docs/accuracy.md: the share of right clarity
# labels, and macro-F1 on both levels. Of several runs, the first.
packed: {right: 0.831, clarity: 0.811, evasion: 0.651}
cascade: {right: 0.815, clarity: 0.801, evasion: 0.642}
best: {right: 0.857, clarity: 0.835, evasion: 0.683}
staged: {right: 0.805, clarity: 0.797, evasion: 0.653}
