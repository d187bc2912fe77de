package run

import "testing"

// TestPinnedHashes holds the game's behaviour on every platform. Each pin folds
// the hash of every frame, so that a last bit that differs for a moment counts.
// A pin changes only with rules.Version, or old captures would replay wrongly.
func TestPinnedHashes(t *testing.T) {
	for flags, want := range map[string]uint64{
		"--input bot --stage 1 --frames 3900": 0xaac2e88b019dd782,
		"--input bot --stage 2 --frames 3900": 0x2c66d2252c5886b7,
		"--input bot --stage 3 --frames 3900": 0xe23aa81b9fad02a4,
		"--input bot --stage 4 --frames 3900": 0x82a3c263b5fdb6fd,
		"--input bot --stage 5 --frames 3900": 0x472adb12fb6dd401,
		"--input paper":                       0xc080fe5243c3a59d,
		"--input monkey":                      0xaef3191b75404cee,
	} {
		for _, engine := range []string{" --engine seq", " --engine task --schedule 1"} {
			var got uint64
			for _, hash := range hashes(t, flags+engine) {
				const fnvPrime = 0x100000001b3
				got = (got ^ hash) * fnvPrime
			}
			if got != want {
				t.Errorf("%s: got %#016x, pinned %#016x", flags+engine, got, want)
			}
		}
	}
}
