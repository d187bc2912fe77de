package rules

import "strconv"

// MaxVolume is the top of the sound and music sliders.
const MaxVolume = 10

// Options is what the options screen sets. They are state, so a capture replays them.
type Options struct {
	Difficulty int32 // 0 easy, 1 normal, 2 hard
	Ships      int32 // at the start and after a continue
	Autofire   int32 // 1 holds the fire button
	Sound      int32 // volume, up to MaxVolume
	Music      int32
	Hitboxes   int32 // debug: 1 draws every Object.Reach
	Invincible int32 // debug: 1 ignores hits
}

// The difficulties. On easy, a hit drops a bomb in place of losing the ship while any are left.
const (
	easy = iota
	normal
	hard
)

var defaultOptions = Options{Difficulty: normal, Ships: 3, Sound: 7, Music: 5}

// bulletSpeeds scales enemy bullets by difficulty.
var bulletSpeeds = [...]float32{easy: 0.85, normal: 1, hard: 1.3}

// A setting is one of the Options as a menu row sees it.
type setting struct {
	label     string
	low, high int32
	names     []string // of its values; nil shows the number
	value     func(*Options) *int32
}

var offOn = []string{"OFF", "ON"}

var (
	difficultySetting = &setting{"DIFFICULTY", easy, hard, []string{"EASY", "NORMAL", "HARD"}, func(o *Options) *int32 { return &o.Difficulty }}
	shipsSetting      = &setting{"SHIPS", 1, 5, nil, func(o *Options) *int32 { return &o.Ships }}
	autofireSetting   = &setting{"AUTOFIRE", 0, 1, offOn, func(o *Options) *int32 { return &o.Autofire }}
	soundSetting      = &setting{"SOUND", 0, MaxVolume, nil, func(o *Options) *int32 { return &o.Sound }}
	musicSetting      = &setting{"MUSIC", 0, MaxVolume, nil, func(o *Options) *int32 { return &o.Music }}
	hitboxesSetting   = &setting{"HITBOXES", 0, 1, offOn, func(o *Options) *int32 { return &o.Hitboxes }}
	invincibleSetting = &setting{"INVINCIBLE", 0, 1, offOn, func(o *Options) *int32 { return &o.Invincible }}
)

func (s *setting) set(o *Options, value int32) { *s.value(o) = clamp(value, s.low, s.high) }

// cycle steps the value, going round at either end.
func (s *setting) cycle(o *Options, step int32) {
	n := s.high - s.low + 1
	s.set(o, s.low+(*s.value(o)-s.low+step+n)%n)
}

func (s *setting) text(o *Options) string {
	value := clamp(*s.value(o), s.low, s.high)
	if s.names == nil {
		return strconv.Itoa(int(value))
	}
	return s.names[value]
}
