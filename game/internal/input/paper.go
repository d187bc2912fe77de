package input

// PaperStage and PaperSeed are where [Paper] starts.
const (
	PaperStage = 1
	PaperSeed  = 1
)

// paperFrames runs on for ten seconds after the scene, to show what follows from it.
const paperFrames = 720

// paperHolds is the script: each line holds some buttons from one frame until before another.
var paperHolds = []struct {
	from, to int
	buttons  Buttons
}{
	// Line up under the seam where the second and third crabs will touch.
	{20, 30, Right},
	// The first shot takes the first crab and the second meets the seam. The
	// third takes whichever crab is left, while the fourth is on its way.
	{56, 57, Fire},
	{84, 85, Fire},
	{108, 109, Fire},
	{114, 115, Fire},

	// Then ordinary play: open the supply pod, take its item, meet the first waves.
	{150, 156, Left},
	{170, 330, Fire},
	{250, 276, Left},
	{330, 350, Right | Up},
	{350, 376, Right},
	{360, paperFrames, Fire},
	{470, 494, Left},
	{500, 560, Laser},
	{570, 590, Left | Down},
	{650, 690, Right},
}

// Paper returns the input that plays the paper's experiment, one Frame for each frame.
func Paper() []Frame {
	frames := make([]Frame, paperFrames)
	for _, hold := range paperHolds {
		for i := hold.from; i < hold.to; i++ {
			frames[i].Buttons |= hold.buttons
		}
	}
	return frames
}
