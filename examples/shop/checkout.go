package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"net/http"

	"gorm.io/gorm"
)

type shop struct {
	db             *gorm.DB
	payments, mail *provider
	// keyFor gives the idempotency key for the calls that one checkout makes.
	keyFor func(*http.Request) string
}

type cart struct {
	Item  string `json:"item"`
	Cents int    `json:"cents"`
}

type order struct {
	ID       int    `json:"id"`
	Customer string `json:"customer"`
	Item     string `json:"item"`
	ChargeID string `json:"charge_id" gorm:"uniqueIndex"`
}

// randomKey is the mistake, and it is what most SDKs do if they are given no key. It covers the retries of one call.
// But when the customer sends the checkout again, the provider sees a new key, and charges again.
func randomKey(*http.Request) string { return rand.Text() }

// customerOf trusts a gateway in front of the shop, which has authenticated the request.
func customerOf(r *http.Request) string { return r.Header.Get("X-Customer") }

func (s *shop) checkout(w http.ResponseWriter, r *http.Request) {
	var wanted cart
	if err := json.NewDecoder(r.Body).Decode(&wanted); err != nil {
		http.Error(w, "the cart is not valid JSON", http.StatusBadRequest)
		return
	}
	placed, err := s.placeOrder(r.Context(), s.keyFor(r), customerOf(r), wanted)
	if err != nil {
		log.Print(err)
		http.Error(w, "please try again", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(placed)
}

// placeOrder does nothing twice if it is called again with the same key.
func (s *shop) placeOrder(ctx context.Context, key, customer string, wanted cart) (order, error) {
	chargeID, err := s.payments.create(ctx, "/charges", key, charge{Customer: customer, Cents: wanted.Cents})
	if err != nil {
		return order{}, fmt.Errorf("charging: %w", err)
	}

	placed := order{Customer: customer, Item: wanted.Item, ChargeID: chargeID}
	if err := s.db.FirstOrCreate(&placed, order{ChargeID: chargeID}).Error; err != nil {
		return order{}, fmt.Errorf("saving the order: %w", err)
	}

	receipt := message{To: customer, Text: "Thank you for buying " + wanted.Item + "."}
	if _, err := s.mail.create(ctx, "/messages", key, receipt); err != nil {
		return order{}, fmt.Errorf("mailing the receipt: %w", err)
	}
	return placed, nil
}
