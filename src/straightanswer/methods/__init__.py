"""Ways to label exchanges, all behind one interface."""
