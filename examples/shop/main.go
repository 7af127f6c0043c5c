// Command shop is a service that charges a customer twice, unless SHOP_CURED is set. See docs/application.md.
package main

import (
	"cmp"
	"log"
	"net/http"
	"os"
	"path/filepath"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	_ "modernc.org/sqlite" // the driver "sqlite", which needs no cgo
)

func main() {
	db, err := openDatabase(filepath.Join(os.Getenv("ONCEPLANE_RUN_DIR"), "shop.db"))
	if err != nil {
		log.Fatal(err)
	}
	s := &shop{
		db:       db,
		payments: newProvider("https://api.payments.test"),
		mail:     newProvider(os.Getenv("MAIL_URL")),
		keyFor:   randomKey,
	}
	var checkout http.Handler = http.HandlerFunc(s.checkout)

	if os.Getenv("SHOP_CURED") != "" {
		once, err := newMiddleware(db)
		if err != nil {
			log.Fatal(err)
		}
		checkout = once(checkout)
		s.keyFor = customersKey
	}

	http.Handle("POST /checkout", checkout)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "3000"), nil))
}

func openDatabase(path string) (*gorm.DB, error) {
	const settings = "?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)"
	db, err := gorm.Open(sqlite.New(sqlite.Config{DriverName: "sqlite", DSN: path + settings}))
	if err != nil {
		return nil, err
	}
	return db, db.AutoMigrate(&order{})
}
