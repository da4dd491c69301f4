"""Tables: first as plain rows (`rows`), then as exchanges or turns."""
