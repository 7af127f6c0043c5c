package azure

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/onceplane/onceplane/handlers/table"
	"github.com/onceplane/onceplane/resources/communication"
	"github.com/onceplane/onceplane/resources/core"
)

type room struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"createdAt"`
	communication.Settings
}

func showRoom(r *communication.Room) room {
	return room{ID: r.ID, CreatedAt: r.CreatedAt, Settings: r.Settings}
}

func roomReply(status int, r *communication.Room, err error) (table.Reply, error) {
	if err != nil {
		return table.Reply{}, err
	}
	return table.Reply{Status: status, Body: showRoom(r)}, nil
}

type list[T any] struct {
	Value    []T    `json:"value"`
	NextLink string `json:"nextLink,omitempty"`
}

type roomInput struct {
	communication.Settings
	Participants communication.Participants `json:"participants"`
}

func createRoom(r *table.Request) (table.Reply, error) {
	var in roomInput
	if err := r.Decode(&in); err != nil {
		return table.Reply{}, err
	}
	made, err := communication.CreateRoom(r.Tx, in.Settings, in.Participants)
	if err == nil {
		r.Header.Set("Location", link(r, "/rooms/"+made.ID, url.Values{}))
	}
	return roomReply(http.StatusCreated, made, err)
}

func listRooms(r *table.Request) (table.Reply, error) {
	query := core.Query{Cursor: r.Request.URL.Query().Get("nextPage")}
	if r.ShortPage() {
		query.Limit = 1
	}
	page, err := communication.Rooms.List(r.Tx, query)
	if err != nil {
		return table.Reply{}, err
	}
	var rooms list[room]
	for i := range page.Items {
		rooms.Value = append(rooms.Value, showRoom(&page.Items[i]))
	}
	if page.NextCursor != "" {
		rooms.NextLink = link(r, "/rooms", url.Values{"nextPage": {page.NextCursor}})
	}
	return table.Reply{Status: http.StatusOK, Body: rooms}, nil
}

func getRoom(r *table.Request) (table.Reply, error) {
	found, err := communication.Rooms.Get(r.Tx, r.Param("id"))
	return roomReply(http.StatusOK, found, err)
}

func updateRoom(r *table.Request) (table.Reply, error) {
	// Only into the settings: the patch may have unknown fields, named like the room's own.
	updated, err := communication.Rooms.Update(r.Tx, r.Param("id"), func(room *communication.Room) error {
		return r.Decode(&room.Settings)
	})
	return roomReply(http.StatusOK, updated, err)
}

func deleteRoom(r *table.Request) (table.Reply, error) {
	return table.Reply{Status: http.StatusNoContent}, communication.Rooms.RemoveIfPresent(r.Tx, r.Param("id"))
}

func listParticipants(r *table.Request) (table.Reply, error) {
	found, err := communication.Rooms.Get(r.Tx, r.Param("id"))
	if err != nil {
		return table.Reply{}, err
	}
	type participant struct {
		RawID string `json:"rawId"`
		Role  string `json:"role"`
	}
	var participants list[participant]
	for _, rawID := range slices.Sorted(maps.Keys(found.Roles)) {
		participants.Value = append(participants.Value, participant{RawID: rawID, Role: found.Roles[rawID]})
	}
	return table.Reply{Status: http.StatusOK, Body: participants}, nil
}

func updateParticipants(r *table.Request) (table.Reply, error) {
	var in roomInput
	if err := r.Decode(&in); err != nil {
		return table.Reply{}, err
	}
	err := communication.UpdateParticipants(r.Tx, r.Param("id"), in.Participants)
	return table.Reply{Status: http.StatusOK, Body: struct{}{}}, err
}
