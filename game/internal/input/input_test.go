package input

import "testing"

func TestButtonsPrintTheirNames(t *testing.T) {
	for buttons, want := range map[Buttons]string{
		0:           "none",
		Left | Fire: "left+fire",
		AllButtons:  "up+down+left+right+fire+laser+bomb+slow+start",
	} {
		if got := buttons.String(); got != want {
			t.Errorf("Buttons(%#x) prints %q, want %q", uint16(buttons), got, want)
		}
	}
}
