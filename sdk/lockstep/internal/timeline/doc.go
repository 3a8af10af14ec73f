// Package timeline keeps what has been played in a session: branches of spans. A branch only ever
// grows, apart from [Timeline.CutTo], so a place on it means the same for good.
package timeline
