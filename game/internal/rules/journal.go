package rules

import "github.com/dandyscope/dandyscope/game/internal/ui"

// A Journal is what happened in one frame. No rule reads it, and the next frame reuses its slices.
type Journal struct {
	Events  []Event
	Sounds  Sounds
	Reached []Feature // may repeat
}

func (j *Journal) reset() { j.Events, j.Sounds, j.Reached = j.Events[:0], 0, j.Reached[:0] }

func (j *Journal) log(e Event) { j.Events = append(j.Events, e) }

func (j *Journal) reach(f Feature) {
	if f != noFeature {
		j.Reached = append(j.Reached, f)
	}
}

// An EventType says which fields of an Event count.
type EventType uint8

// The types of event.
const (
	EventCreate  EventType = iota // Object, an enemy, boss or part, came on: the paper's CREATE
	EventDelete                   // By (NoKind for a bomb) destroyed Object, with Bullets in flight: the paper's DELETE
	EventPlace                    // Object, a meteor, took its draws: the paper's [ID] row
	EventMiss                     // By destroyed Object, the ship
	EventCollect                  // the ship took Object, an item other than a gem
	EventScene                    // Scene began
	EventWidget                   // Widget was delivered, and Handler took it
)

// An Event is one record of the journal.
type Event struct {
	Type    EventType
	By      Kind
	Bullets [3]uint8 // tlv1, tlv2, llv1
	Object  Object   // as it was then
	Scene   Scene
	Widget  ui.Event
	Handler ui.ID
}

// Sounds is a set of sound effects to start.
type Sounds uint32

// The sounds.
const (
	SoundShot Sounds = 1 << iota
	SoundLaser
	SoundHit
	SoundClink // a shot bouncing off armour
	SoundExplode
	SoundExplodeBig
	SoundEnemyShot
	SoundGem
	SoundPowerUp
	SoundExtend
	SoundBomb
	SoundShieldBreak
	SoundShipLost
	SoundWarning
	SoundBossDown
	SoundCursor
	SoundChoose
	SoundBack
)

// SoundNames returns the sounds' names, in the order of their bits.
func SoundNames() []string {
	return []string{
		"shot", "laser", "hit", "clink", "explode", "explode-big", "enemy-shot", "gem", "power-up", "extend",
		"bomb", "shield-break", "ship-lost", "warning", "boss-down", "cursor", "choose", "back",
	}
}
