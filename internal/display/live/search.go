package live

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skein/skein/internal/display/colorby"
	"github.com/skein/skein/soa"
)

// matchesPerPage is the most entities that one search gives.
const matchesPerPage = 50

type namesReply struct {
	Components []string `json:"components"`
	Fields     []string `json:"fields"` // to colour the map by
}

type searchReply struct {
	Matches []match `json:"matches"`
	Next    int     `json:"next,omitempty"` // the value of "from" that gives more; 0 if there are none
}

type match struct {
	reference
	Components []string `json:"components"`
}

// A search finds the entities that meet all its conditions.
type search struct {
	scan
	component string // that they must have, or ""
	name      string // that theirs must contain, in lower case, or ""
	answer    searchReply
}

func (m *Monitor) answerNames(r *http.Request) (namesReply, error) {
	return betweenFrames(r.Context(), m, func() namesReply {
		answer := namesReply{Fields: colorby.Names(m.world)}
		for _, schema := range componentsOf(m.world) {
			if !schema.Is(soa.Hidden) {
				answer.Components = append(answer.Components, schema.Name())
			}
		}
		return answer
	})
}

// answerSearch takes the parameters "component", "name", "id" and "from", each of which may be absent.
func (m *Monitor) answerSearch(r *http.Request) (searchReply, error) {
	from, err := countParameter(r, "from", 0)
	if err != nil {
		return searchReply{}, err
	}
	query := r.URL.Query()
	s := &search{
		scan:      scan{world: m.world, next: from},
		component: query.Get("component"),
		name:      strings.ToLower(query.Get("name")),
	}
	run := s.continueScan
	if query.Get("id") != "" {
		id, err := idParameter(r)
		if err != nil {
			return searchReply{}, err
		}
		run = findByID(m.world, id, 0, s.consider)
	}
	if err := m.inTurns(r.Context(), run); err != nil {
		return searchReply{}, err
	}
	slices.SortFunc(s.answer.Matches, func(a, b match) int { return cmp.Compare(a.ID, b.ID) })
	return s.answer, nil
}

func idParameter(r *http.Request) (uint64, error) {
	text := r.URL.Query().Get("id")
	id, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, badRequest("id is %q, and must be a whole number from 0 up", text)
	}
	return id, nil
}

func (s *search) continueScan(deadline time.Time) (finished bool) {
	accepts, possible := s.filter()
	if !possible {
		return true
	}
	return s.advance(deadline, func(e soa.Entity) bool {
		if !accepts(e) {
			return true
		}
		if len(s.answer.Matches) == matchesPerPage {
			s.answer.Next = slotOf(e)
			return false
		}
		s.add(e)
		return true
	})
}

// consider adds one entity if it meets the conditions.
func (s *search) consider(e soa.Entity) {
	if accepts, possible := s.filter(); possible && accepts(e) {
		s.add(e)
	}
}

// filter returns the test of the conditions, or false if no entity of this world could meet them.
func (s *search) filter() (accepts func(e soa.Entity) bool, possible bool) {
	components := componentsOf(s.world)
	required := slices.IndexFunc(components, func(c soa.Schema) bool { return c.Name() == s.component })
	names := namerOf(s.world)
	if s.component != "" && required < 0 || s.name != "" && !names.exists {
		return nil, false
	}
	return func(e soa.Entity) bool {
		if required >= 0 && !components[required].Has(e) {
			return false
		}
		return s.name == "" || strings.Contains(strings.ToLower(names.nameOf(e)), s.name)
	}, true
}

func (s *search) add(e soa.Entity) {
	found := match{reference: referenceTo(s.world, e)}
	for _, schema := range shownComponents(s.world, e) {
		found.Components = append(found.Components, schema.Name())
	}
	s.answer.Matches = append(s.answer.Matches, found)
}
