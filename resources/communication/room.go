package communication

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/onceplane/onceplane/internal/refusal"
	"github.com/onceplane/onceplane/resources/api"
	"github.com/onceplane/onceplane/resources/core"
)

const (
	defaultValidity = 180 * 24 * time.Hour
	defaultRole     = "Attendee"
	maxParticipants = 350
	maxRawID        = 255
)

// A Room is a place for a call, and who may join it.
type Room struct {
	api.Resource
	Settings
	// Roles are by participant's raw id.
	Roles map[string]string `json:"roles"`
}

// Settings are the fields of a room that a caller chooses. A zero time takes its default, which counts from now.
type Settings struct {
	ValidFrom          time.Time `json:"validFrom"`
	ValidUntil         time.Time `json:"validUntil"`
	PSTNDialOutEnabled bool      `json:"pstnDialOutEnabled"`
}

// Participants is a merge patch of a room's participants, by raw id. Nil removes one.
type Participants map[string]*struct {
	Role string `json:"role"`
}

// Rooms are made and deleted at once.
var Rooms = &core.Kind[Room]{Type: "room", Check: checkRoom}

func checkRoom(tx *core.Tx, r *Room) error {
	if r.ValidFrom.IsZero() {
		r.ValidFrom = tx.Now
	}
	if r.ValidUntil.IsZero() {
		r.ValidUntil = tx.Now.Add(defaultValidity)
	}
	r.ValidFrom = r.ValidFrom.UTC()
	r.ValidUntil = r.ValidUntil.UTC()
	switch {
	case r.ValidFrom.Year() < 1 || r.ValidUntil.Year() > 9999:
		return refusal.Invalidf("validUntil", "a room's validity must lie within the years 1 to 9999")
	case !r.ValidUntil.After(r.ValidFrom):
		return refusal.Invalidf("validUntil", "must be after validFrom, which is %s; its default is 180 days from now",
			r.ValidFrom.Format(time.RFC3339Nano))
	case len(r.Roles) > maxParticipants:
		return refusal.Invalidf("participants", "the room would have %d, and the limit is %d", len(r.Roles), maxParticipants)
	}
	return nil
}

// CreateRoom makes a room.
func CreateRoom(tx *core.Tx, settings Settings, participants Participants) (*Room, error) {
	r := &Room{Settings: settings, Roles: map[string]string{}}
	if err := participants.applyTo(r); err != nil {
		return nil, err
	}
	return Rooms.Add(tx, r)
}

// UpdateParticipants adds, changes and removes participants.
func UpdateParticipants(tx *core.Tx, roomID string, participants Participants) error {
	_, err := Rooms.Update(tx, roomID, participants.applyTo)
	return err
}

func (p Participants) applyTo(r *Room) error {
	for _, rawID := range slices.Sorted(maps.Keys(p)) {
		switch {
		case rawID == "" || len(rawID) > maxRawID:
			return refusal.Invalidf("participants."+refusal.Excerpt(rawID), "a raw id must have 1 to %d bytes", maxRawID)
		case p[rawID] == nil:
			delete(r.Roles, rawID)
		default:
			r.Roles[rawID] = cmp.Or(p[rawID].Role, r.Roles[rawID], defaultRole)
		}
	}
	return nil
}
