"""From lines and turns to exchanges: labels, speakers, roles, pairing and sub-questions."""
