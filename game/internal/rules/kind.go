package rules

// A Kind is a sort of object. A comment gives its motion and the meaning of its states.
type Kind uint8

// The cast.
const (
	NoKind Kind = iota
	Ship        // Flash counts down while it cannot be hurt; VX gives its bank

	ShotLight // tlv1, the first gun
	ShotHeavy // tlv2, twice the damage
	ShotLaser // llv1, a length of beam that pierces

	Greenclab // a giant crab that drops straight down
	Minnow    // weaves down in a file
	Gull      // swoops through an arc
	Redclab   // 0 drops in, 1 scuttles sideways and shoots, 2 leaves
	Puffer    // 0 drifts, 1 swells and bursts into a ring
	Jelly     // pulses toward the ship
	Carrier   // a harmless supply pod that drops the item in Arg

	Meteor    // 0 takes its four draws unseen, 1 flies
	Boulder   // splits into pebbles
	Pebble    // bounces off the sides
	Comet     // 0 waits above a warning, 1 streaks down
	Mine      // 0 creeps toward the ship, 1 blinks and bursts
	Saucer    // 0 picks a spot, 1 darts there and shoots, 2 leaves
	Satellite // crosses, spinning out a spiral

	Tank     // rolls with the ground; Angle is its gun
	Dart     // 0 brakes and takes aim, 1 rams
	Scarab   // zigzags
	Bomber   // crosses, dropping seeds and missiles
	Missile  // homes until its fuel is spent
	Burrower // 0 picks a spot unseen, 1 a mound of sand, 2 surfaces and shoots
	Twister  // spirals down

	Wasp   // 0 flies in, 1 loops, 2 flies out
	Drone  // swarms after the ship
	Egg    // 0 sinks, 1 shakes and hatches
	Larva  // wriggles toward the ship
	Amoeba // wobbles, and splits into blobs
	Blob   // flung out, then sinks
	Spider // 0 descends on a thread from the top, 1 spits, 2 climbs
	Nest   // drifts inside a ring of guards
	Guard  // 0 orbits its nest, 1 flies off when that dies

	Bit     // 0 picks a turn, 1 runs along a trace
	Sentry  // 0 arrives, 1 fires a turning cross, 2 leaves
	Warper  // 0 picks a spot unseen, 1 fades in, 2 shoots
	Bulwark // 0 advances shut and armoured, 1 opens and shoots
	Sniper  // 0 arrives, 1 tracks the ship and fires bursts, 2 leaves
	Cruiser // a slow warship that carries turrets
	Turret  // rides its parent; Angle is its gun

	KingClab // stage 1; every boss enters in state 0, and states 1 to 3 are its phases
	Claw     // Arg is -1 on the left and 1 on the right; 0 guards, 1 shakes, 2 lunges
	Geode    // stage 2
	Shard    // orbits the geode
	Serpent  // stage 3; Angle is its heading
	Segment  // follows the one before
	Queen    // stage 4
	Wing     // Arg as for Claw
	Sac      // lays drones
	Core     // stage 5, a PPE
	Element  // one of the eight SPEs around it; Arg is its number

	Pellet // the common bullet
	Orb    // large and slow
	Needle // fast, along Angle
	Seed   // falls in an arc
	Shell  // slows, then bursts into a ring

	PowerItem  // raises the weapon's level
	BombItem   // one more bomb
	LifeItem   // one more ship
	ShieldItem // absorbs one hit
	Gem        // points, and charge for the laser

	Spark   // a shot's impact, or a cancelled bullet
	Burst   // a small explosion
	Blast   // a large explosion
	Glint   // an item being taken
	Warning // marks where something is about to arrive
	Nova    // the bomb's shock wave, centred where it was dropped
	Wreck   // unseen: scatters explosions where a boss died

	// Kinds is one more than the last Kind.
	Kinds
)

// A Class groups the kinds that collide alike.
type Class uint8

// The classes.
const (
	ClassShip Class = iota
	ClassShot
	ClassEnemy
	ClassBoss
	ClassPart
	ClassBullet
	ClassItem
	ClassEffect
)

// A Spec is what all objects of a kind share.
type Spec struct {
	Name  string // as in logs, before the object's number
	Class Class
	W, H  float32 // the sprite's box, which is also what shots hit
	HP    int32
	Score int32
	Life  int32 // the frames that an effect lasts
}

var specs = [Kinds]Spec{
	NoKind: {Name: "none", Class: ClassEffect},
	Ship:   {"ship", ClassShip, 24, 24, 1, 0, 0},

	ShotLight: {"tlv1", ClassShot, 8, 8, 1, 0, 0},
	ShotHeavy: {"tlv2", ClassShot, 8, 16, 1, 0, 0},
	ShotLaser: {"llv1", ClassShot, 8, 32, 3, 0, 0},

	Greenclab: {"enemy_greenclab", ClassEnemy, 128, 128, 1, 500, 0},
	Minnow:    {"enemy_minnow", ClassEnemy, 16, 16, 1, 100, 0},
	Gull:      {"enemy_gull", ClassEnemy, 24, 16, 1, 150, 0},
	Redclab:   {"enemy_redclab", ClassEnemy, 24, 24, 5, 300, 0},
	Puffer:    {"enemy_puffer", ClassEnemy, 24, 24, 6, 400, 0},
	Jelly:     {"enemy_jelly", ClassEnemy, 16, 24, 3, 200, 0},
	Carrier:   {"enemy_carrier", ClassEnemy, 24, 16, 1, 100, 0},

	Meteor:    {"enemy_meteor", ClassEnemy, 32, 32, 3, 200, 0},
	Boulder:   {"enemy_boulder", ClassEnemy, 40, 40, 12, 500, 0},
	Pebble:    {"enemy_pebble", ClassEnemy, 16, 16, 1, 50, 0},
	Comet:     {"enemy_comet", ClassEnemy, 16, 32, 4, 400, 0},
	Mine:      {"enemy_mine", ClassEnemy, 16, 16, 3, 200, 0},
	Saucer:    {"enemy_saucer", ClassEnemy, 24, 16, 6, 500, 0},
	Satellite: {"enemy_satellite", ClassEnemy, 32, 32, 24, 1000, 0},

	Tank:     {"enemy_tank", ClassEnemy, 24, 24, 8, 400, 0},
	Dart:     {"enemy_dart", ClassEnemy, 16, 16, 2, 200, 0},
	Scarab:   {"enemy_scarab", ClassEnemy, 16, 16, 2, 150, 0},
	Bomber:   {"enemy_bomber", ClassEnemy, 48, 32, 36, 1500, 0},
	Missile:  {"enemy_missile", ClassEnemy, 12, 12, 1, 50, 0},
	Burrower: {"enemy_burrower", ClassEnemy, 24, 24, 8, 600, 0},
	Twister:  {"enemy_twister", ClassEnemy, 24, 32, 10, 400, 0},

	Wasp:   {"enemy_wasp", ClassEnemy, 16, 16, 3, 200, 0},
	Drone:  {"enemy_drone", ClassEnemy, 12, 12, 1, 50, 0},
	Egg:    {"enemy_egg", ClassEnemy, 16, 20, 12, 300, 0},
	Larva:  {"enemy_larva", ClassEnemy, 12, 12, 1, 50, 0},
	Amoeba: {"enemy_amoeba", ClassEnemy, 32, 32, 22, 500, 0},
	Blob:   {"enemy_blob", ClassEnemy, 16, 16, 2, 100, 0},
	Spider: {"enemy_spider", ClassEnemy, 24, 24, 18, 600, 0},
	Nest:   {"enemy_nest", ClassEnemy, 32, 32, 50, 1500, 0},
	Guard:  {"enemy_guard", ClassEnemy, 12, 12, 3, 100, 0},

	Bit:     {"enemy_bit", ClassEnemy, 12, 12, 1, 100, 0},
	Sentry:  {"enemy_sentry", ClassEnemy, 24, 24, 22, 800, 0},
	Warper:  {"enemy_warper", ClassEnemy, 24, 24, 8, 800, 0},
	Bulwark: {"enemy_bulwark", ClassEnemy, 32, 24, 12, 700, 0},
	Sniper:  {"enemy_sniper", ClassEnemy, 16, 24, 8, 500, 0},
	Cruiser: {"enemy_cruiser", ClassEnemy, 64, 48, 130, 4000, 0},
	Turret:  {"enemy_turret", ClassEnemy, 16, 16, 12, 400, 0},

	KingClab: {"boss_kingclab", ClassBoss, 96, 56, 480, 10000, 0},
	Claw:     {"part_claw", ClassPart, 32, 32, 70, 2000, 0},
	Geode:    {"boss_geode", ClassBoss, 64, 64, 720, 20000, 0},
	Shard:    {"part_shard", ClassPart, 20, 20, 24, 500, 0},
	Serpent:  {"boss_serpent", ClassBoss, 40, 40, 400, 30000, 0},
	Segment:  {"part_segment", ClassPart, 24, 24, 110, 1000, 0},
	Queen:    {"boss_queen", ClassBoss, 64, 64, 800, 40000, 0},
	Wing:     {"part_wing", ClassPart, 48, 32, 110, 3000, 0},
	Sac:      {"part_sac", ClassPart, 24, 24, 60, 2000, 0},
	Core:     {"boss_core", ClassBoss, 64, 64, 1100, 80000, 0},
	Element:  {"part_spe", ClassPart, 24, 24, 45, 2560, 0},

	Pellet: {"bullet_pellet", ClassBullet, 6, 6, 1, 0, 0},
	Orb:    {"bullet_orb", ClassBullet, 10, 10, 1, 0, 0},
	Needle: {"bullet_needle", ClassBullet, 10, 10, 1, 0, 0},
	Seed:   {"bullet_seed", ClassBullet, 8, 8, 1, 0, 0},
	Shell:  {"bullet_shell", ClassBullet, 12, 12, 1, 0, 0},

	PowerItem:  {"item_power", ClassItem, 16, 16, 1, 500, 0},
	BombItem:   {"item_bomb", ClassItem, 16, 16, 1, 500, 0},
	LifeItem:   {"item_life", ClassItem, 16, 16, 1, 500, 0},
	ShieldItem: {"item_shield", ClassItem, 16, 16, 1, 500, 0},
	Gem:        {"item_gem", ClassItem, 8, 8, 1, 0, 0},

	Spark:   {"fx_spark", ClassEffect, 8, 8, 1, 0, 8},
	Burst:   {"fx_burst", ClassEffect, 24, 24, 1, 0, 20},
	Blast:   {"fx_blast", ClassEffect, 64, 64, 1, 0, 32},
	Glint:   {"fx_glint", ClassEffect, 16, 16, 1, 0, 12},
	Warning: {"fx_warning", ClassEffect, 16, 16, 1, 0, 45},
	Nova:    {"fx_nova", ClassEffect, 32, 32, 1, 0, bombFrames},
	Wreck:   {"fx_wreck", ClassEffect, 96, 64, 1, 0, 90},
}

// Spec returns what objects of the kind share. The caller must not change it.
func (k Kind) Spec() *Spec { return &specs[k] }

// String returns the kind's name as logs spell it.
func (k Kind) String() string { return specs[k].Name }

// Class returns the kind's class.
func (k Kind) Class() Class { return specs[k].Class }

// Shootable reports whether shots hit the kind: only then does [Collide] read or change them.
func (k Kind) Shootable() bool {
	c := k.Class()
	return c == ClassEnemy || c == ClassBoss || c == ClassPart
}

// Collides reports whether [Collide] can do anything to an object of the kind.
func (k Kind) Collides() bool {
	return k.Shootable() || k.Class() == ClassBullet || k.Class() == ClassItem
}
