package asset_test

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

var poems = asset.NewKind(asset.KindConfig[string]{
	Name:    "poem",
	Builtin: func() map[string]*string { return map[string]*string{"missing": new("?")} },
	Prepare: func(text *string) error {
		if *text == "" {
			return errors.New("it is empty")
		}
		return nil
	},
})

func TestMissingAssetGivesAPlaceholderAndOneWarning(t *testing.T) {
	var log strings.Builder
	store, ref := asset.NewStore(slog.New(slog.NewTextHandler(&log, nil))), poems.Named("ode")
	simtest.Equal(t, "twice", *poems.Get(store, ref)+*poems.Get(store, ref), "??")
	simtest.Equal(t, "warnings", strings.Count(log.String(), ref.String()), 1)
	_, err := poems.Add(store, "ode", new(""))
	simtest.Fails(t, err, `the poem "ode": it is empty`)
	poems.MustAdd(store, "ode", new("O!"))
	simtest.Equal(t, "once added", *poems.Get(store, ref), "O!")
}

func TestNamesKeepTheirUUIDs(t *testing.T) {
	simtest.Equal(t, "UUID", poems.Named("ode").String(), "59cdf2aa-ad01-8c3e-8639-9a27f992be45")
}

func TestReferencesAreHashedAsUUIDsAndKeptOutOfEvents(t *testing.T) {
	hash := func(names ...string) uint64 {
		w := soa.NewWorld()
		c := soa.Whole[asset.Ref[string]](w, "poem")
		for _, name := range names {
			w.Spawn(c.With(poems.Named(name)))
		}
		return w.Hash()
	}
	simtest.Equal(t, "hash", fmt.Sprintf("%x", hash("a", "a", "b", "b", "a")), "7d54ffa24718fafe")
	simtest.Panics(t, "use its asset.UUID", func() { systems.NewEvent[asset.Ref[string]](simtest.New(t, 1).Schedule, "read") })
}

func Example() {
	lyrics := asset.NewKind(asset.KindConfig[string]{Name: "lyrics"})
	store := asset.NewStore(nil)
	ref := lyrics.MustAdd(store, "chorus", new("la la la")) // components hold this
	fmt.Println(*lyrics.Get(store, ref))
	// Output: la la la
}

func TestLabelsAreAnyTextAndNeverMissing(t *testing.T) {
	moods := asset.NewKind(asset.KindConfig[int]{Name: "mood"})
	private.Of(moods).Labels = true
	store, ref := simtest.NewFolder(t), reflect.TypeFor[asset.Ref[int]]()
	moods.Register(store.Store)
	for _, name := range []string{"calm", "../odd.png#2"} {
		id, err := store.Resolve(ref, name)
		simtest.Must(t, err)
		simtest.Equal(t, "the reference", asset.RefTo[int](id), moods.Named(name))
		simtest.Equal(t, "its spelling", store.Spell(ref, id), name)
		_, err = store.Load(id)
		simtest.Must(t, err)
	}
	store.Logged()

	stranger := asset.UUID{1}
	id, err := store.Resolve(ref, store.Spell(ref, stranger))
	simtest.Must(t, err)
	simtest.Equal(t, "one whose name is unknown", id, stranger)
}
