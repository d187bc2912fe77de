package diff

// At names a difference's place in a sentence, as "frame 60" or "line 7". It is empty for a file of one state.
func At(d *Difference) string { return d.at }
