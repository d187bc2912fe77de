package rules

// A body says how an object in some state takes part in collisions.
type body uint8

const (
	plain    body = iota
	armoured      // shots bounce off
	ghostly       // drawn, but touches nothing
	unseen        // not even drawn
)

// A state is one move rule. Drivers draw its random numbers before every call,
// so a choice that is made once has a state of its own, one frame long.
type state struct {
	rule  func(move) // nil keeps straight on
	draws int
	body  body
}

// A behaviour is how a kind moves and what it leaves when destroyed.
type behaviour struct {
	states []state // it starts in the first
	tied   bool    // to the object that creates it
	gems   int32
	splits int32 // into so many
	into   Kind
}

// does lists states that are plain and draw nothing.
func does(rules ...func(move)) []state {
	states := make([]state, len(rules))
	for i, rule := range rules {
		states[i].rule = rule
	}
	return states
}

var behaviours = [Kinds]behaviour{
	Greenclab: {gems: 4},
	Minnow:    {states: does(minnowWeaves)},
	Gull:      {states: does(gullSwoops)},
	Redclab:   {states: does(arrives, redclabScuttles, retreats), gems: 2},
	Puffer:    {states: does(pufferDrifts, pufferSwells), gems: 3},
	Jelly:     {states: does(jellyPulses), gems: 1},
	Carrier:   {states: does(carrierBobs)},

	Meteor:    {states: []state{{meteorIsPlaced, 4, unseen}, {rule: tumbles}}, gems: 1},
	Boulder:   {states: does(tumbles), splits: 4, into: Pebble, gems: 2},
	Pebble:    {states: does(pebbleBounces)},
	Comet:     {states: []state{{cometWaits, 0, unseen}, {}}, gems: 4},
	Mine:      {states: does(mineCreeps, mineBursts), gems: 1},
	Saucer:    {states: []state{{saucerPicks, 2, plain}, {rule: saucerDarts}, {rule: retreats}}, gems: 3},
	Satellite: {states: does(satelliteSpins), gems: 6},

	Tank:     {states: does(tankRolls), gems: 2},
	Dart:     {states: does(dartAims, nil), gems: 1},
	Scarab:   {states: does(scarabZigzags)},
	Bomber:   {states: does(bomberCrosses), gems: 8},
	Missile:  {states: does(missileHomes)},
	Burrower: {states: []state{{burrowerPicks, 2, unseen}, {burrowerDigs, 0, ghostly}, {rule: burrowerSurfaces}}, gems: 3},
	Twister:  {states: does(twisterSpirals), gems: 3},

	Wasp:   {states: does(waspEnters, waspLoops, nil), gems: 1},
	Drone:  {states: does(droneSwarms)},
	Egg:    {states: does(eggSinks, eggHatches), gems: 2},
	Larva:  {states: does(larvaWriggles)},
	Amoeba: {states: does(amoebaWobbles), splits: 4, into: Blob, gems: 2},
	Blob:   {states: does(blobSinks), gems: 1},
	Spider: {states: does(arrives, spiderSpits, retreats), gems: 3},
	Nest:   {states: does(nestDrifts), gems: 8},
	Guard:  {states: does(guardOrbits, nil), tied: true},

	Bit:     {states: []state{{bitTurns, 1, plain}, {rule: bitRuns}}},
	Sentry:  {states: does(arrives, sentrySweeps, retreats), gems: 5},
	Warper:  {states: []state{{warperPicks, 2, unseen}, {warperAppears, 0, ghostly}, {rule: warperShoots}}, gems: 4},
	Bulwark: {states: []state{{bulwarkAdvances, 0, armoured}, {rule: bulwarkOpens}}, gems: 4},
	Sniper:  {states: does(arrives, sniperTracks, retreats), gems: 2},
	Cruiser: {states: does(cruiserSails), gems: 12},
	Turret:  {states: does(turretTracks), tied: true, gems: 1},

	KingClab: {states: []state{{kingClabEnters, 0, armoured}, {rule: kingClabSpits}, {rule: kingClabFoams}, {rule: kingClabRages}}, gems: 20},
	Claw:     {states: does(clawGuards, clawShakes, clawLunges), tied: true, gems: 6},
	Geode:    {states: []state{{geodeEnters, 0, armoured}, {rule: geodeSpins}, {geodeErupts, 1, plain}, {rule: geodeShatters}}, gems: 20},
	Shard:    {states: does(shardOrbits), tied: true, gems: 2},
	Serpent:  {states: []state{{serpentEnters, 0, armoured}, {rule: serpentHunts}, {rule: serpentSprays}, {rule: serpentThrashes}}, gems: 20},
	Segment:  {states: does(segmentFollows, segmentBurns), tied: true, gems: 3},
	Queen:    {states: []state{{queenEnters, 0, armoured}, {rule: queenStings}, {rule: queenBlooms}, {queenRains, 2, plain}}, gems: 20},
	Wing:     {states: does(wingBeats), tied: true, gems: 8},
	Sac:      {states: does(sacLays), tied: true, gems: 6},
	Core:     {states: []state{{coreEnters, 0, armoured}, {coreDispatches, 0, armoured}, {rule: coreComputes}, {rule: coreRaces}}, gems: 30},
	Element:  {states: does(elementOrbits), tied: true, gems: 4},

	Seed:  {states: does(seedFalls)},
	Shell: {states: does(shellBursts)},

	PowerItem:  {states: does(itemFloats, itemHomes)},
	BombItem:   {states: does(itemFloats, itemHomes)},
	LifeItem:   {states: does(itemFloats, itemHomes)},
	ShieldItem: {states: does(itemFloats, itemHomes)},
	Gem:        {states: does(gemFalls, itemHomes)},

	Spark:   {states: does(fades)},
	Burst:   {states: does(fades)},
	Blast:   {states: does(fades)},
	Glint:   {states: does(fades)},
	Warning: {states: does(fades)},
	Nova:    {states: does(fades)},
	Wreck:   {states: []state{{wreckBurns, 2, unseen}}},
}

var keepsStraightOn state

// state tolerates any State, since a faulty driver may hand a rule stray bytes.
func (o *Object) state() *state {
	if states := behaviours[o.Kind()].states; uint32(o.State) < uint32(len(states)) {
		return &states[o.State]
	}
	return &keepsStraightOn
}

// arrives brakes to a halt about 24 times its first speed further on.
func arrives(m move) {
	m.brake(0.96)
	if m.after(60) {
		m.VX, m.VY = 0, 0
	}
}

// retreats speeds off the top of the field.
func retreats(m move) {
	m.VX = 0
	m.VY = max(m.VY-0.08, -3)
}

func tumbles(m move) { m.Angle = wrap(m.Angle + 1 + m.ID.Number()%3) }

func fades(m move) {
	if m.Timer >= m.Kind().Spec().Life {
		m.HP = 0
	}
}

func wreckBurns(m move) {
	fades(m)
	if m.every(5) {
		kind := Burst
		if m.every(15) {
			kind = Blast
			m.out.Sounds |= SoundExplodeBig
		}
		m.out.effect(kind, m.X+float32(m.roll(0, int32(m.W))), m.Y+float32(m.roll(1, int32(m.H))))
	}
}

func seedFalls(m move) {
	m.VX = mul(m.VX, 0.99)
	m.VY = min(m.VY+0.03, 2)
}

func shellBursts(m move) {
	m.brake(0.975)
	if m.Timer == 55 {
		m.ring(Pellet, 12, m.Angle, 1.2)
		m.HP = 0
	}
}

func itemFloats(m move) {
	m.VX = m.wave(4, 0.6)
	if x, _ := m.Centre(); x < 16 || x > Width-16 {
		m.VX = float32(m.inward())
	}
	m.VY = min(m.VY+0.05, 0.8)
	m.drawnWithin(32)
}

func gemFalls(m move) {
	m.VX = mul(m.VX, 0.96)
	m.VY = min(m.VY+0.04, 1.5)
	m.drawnWithin(56)
}

// drawnWithin sends an item to the ship once that is near, or the stage is won.
func (m move) drawnWithin(distance float32) {
	if m.Victory != 0 && m.Timer > 30 || m.shipDistance() < distance {
		m.enter(1)
	}
}

func itemHomes(m move) { m.VX, m.VY = polar(m.aim(), min(2+mul(float32(m.Timer), 0.25), 6)) }
