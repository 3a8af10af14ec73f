package game

// Sound is a stretch of what a game plays, as PCM of one channel.
type Sound struct {
	// Rate is the samples in a second.
	Rate    int
	Samples []int16
}

// Speaker is a [Game] that can make its sound, and so has [Audio]. That costs time, so it is made only for
// a [Batch] that is heard. It must not change what the game does.
type Speaker interface {
	// Listen says whether the frames from now on are heard. While that stays true, their sound is seamless.
	Listen(isHeard bool)
	// TakeSound returns what has been heard since it was last called. The caller keeps the samples.
	TakeSound() Sound
}
