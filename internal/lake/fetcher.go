package lake

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-recap/internal/catalog"
	"terraform-provider-recap/internal/table"
)

// maxConcurrentVisits bounds the goroutines of one call of visitTables. It is far above the number of
// requests that a metastore or a store is sent at one time.
const maxConcurrentVisits = 1024

// maxRetainedTables is how many passing tables a check keeps in case a view reads them. A view's other
// sources are fetched again, so that memory stops growing with the number of tables.
const maxRetainedTables = 2000

// fetcher loads the tables of one job, and loads each once however many parts of the job ask for
// it, unless it was released. It is safe for concurrent use.
type fetcher struct {
	loader    *table.Loader
	allowCopy func(TableName) bool
	// singly rules out batch calls, which skip some servers' authorization hooks.
	singly bool
	// confirms is whether the loader reads each table until the replies agree.
	confirms bool

	// releasesPassing is set for a job that needs nothing more from a table once it has passed.
	releasesPassing bool

	mutex        sync.Mutex
	fetches      map[TableName]*fetch // by folded name
	passingCount int
}

// fetch is the load of one table, which may still be running.
type fetch struct {
	name TableName

	mutex     sync.Mutex
	isDone    bool
	result    fetched
	listeners []func(fetched) // called once isDone is set
}

// fetched is a table, or the reason why there is none.
type fetched struct {
	table *table.Table
	err   error
}

func newFetcher(loader *table.Loader, allowCopy func(TableName) bool) *fetcher {
	return &fetcher{loader: loader, allowCopy: allowCopy, fetches: map[TableName]*fetch{}}
}

// withConfirmation returns a fetcher like f that has fetched nothing yet, and confirms all that it reads.
func (f *fetcher) withConfirmation() *fetcher {
	other := newFetcher(f.loader.WithConfirmation(), f.allowCopy)
	other.singly, other.confirms = f.singly, true
	return other
}

// visitTables calls visit for every name as soon as its table arrives, in a goroutine of its own and with
// the name's index. The error that visit is given is always about that one table: either catalog.IsMissing
// or isUnreadable holds for it. A failure of the metastore, or the first error from visit, ends the
// whole call. A visit may itself call visitTables, but must not wait for another visit.
func (f *fetcher) visitTables(ctx context.Context, names []TableName, visit func(ctx context.Context, index int, got fetched) error) error {
	type arrival struct {
		index  int
		result fetched
	}
	arrivals := make(chan arrival, len(names))
	unstarted := f.registerFetches(names, func(index int, result fetched) { arrivals <- arrival{index, result} })
	progress := logProgress(ctx, len(names))
	defer progress.stop()
	// The loads take the caller's context, since others may still wait for them after this call has failed.
	go f.load(ctx, unstarted)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(maxConcurrentVisits)
	for range names {
		next := <-arrivals
		group.Go(func() error {
			if err := next.result.err; err != nil && !catalog.IsMissing(err) && !isUnreadable(err) {
				return err
			}
			progress.arrived.Add(1)
			defer progress.finished.Add(1)
			return visit(groupCtx, next.index, next.result)
		})
	}
	return group.Wait()
}

// fetchTables is visitTables for a caller that only wants the results, in the order of the names.
func (f *fetcher) fetchTables(ctx context.Context, names []TableName) ([]fetched, error) {
	results := make([]fetched, len(names))
	err := f.visitTables(ctx, names, func(_ context.Context, i int, got fetched) error {
		results[i] = got
		return nil
	})
	return results, err
}

// registerFetches has deliver, which must not block, called with the index and the result of every name.
// It returns, by database and table, the fetches that the caller must load.
func (f *fetcher) registerFetches(names []TableName, deliver func(index int, result fetched)) map[string]map[string]*fetch {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	unstarted := map[string]map[string]*fetch{}
	for i, name := range names {
		key := name.folded()
		if f.fetches[key] == nil {
			f.fetches[key] = &fetch{name: name}
			if unstarted[name.Database] == nil {
				unstarted[name.Database] = map[string]*fetch{}
			}
			unstarted[name.Database][name.Table] = f.fetches[key]
		}
		f.fetches[key].addListener(func(result fetched) { deliver(i, result) })
	}
	return unstarted
}

// releasePassing records that a fetched table has passed its check, and reports whether the fetcher has dropped it.
func (f *fetcher) releasePassing(name TableName) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	released := f.fetches[name.folded()]
	if f.passingCount++; !f.releasesPassing || f.passingCount <= maxRetainedTables || released == nil {
		return false
	}
	delete(f.fetches, name.folded())
	released.mutex.Lock()
	defer released.mutex.Unlock()
	released.result = fetched{} // its database's load still refers to the fetch
	return true
}

// load finishes every fetch. Once the metastore has failed, those that remain get its error.
func (f *fetcher) load(ctx context.Context, byDatabase map[string]map[string]*fetch) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(databasesAtOnce)
	for database, fetches := range byDatabase {
		group.Go(func() error { return f.loadDatabase(ctx, database, fetches) })
	}
	if err := group.Wait(); err != nil {
		for _, fetches := range byDatabase {
			for _, remaining := range fetches {
				remaining.finish(nil, err)
			}
		}
	}
}

func (f *fetcher) loadDatabase(ctx context.Context, database string, fetches map[string]*fetch) error {
	if f.singly {
		for _, one := range fetches {
			one.finish(f.loader.Load(ctx, database, one.name.Table, f.allowCopy(one.name)))
		}
		return nil
	}
	return f.loader.LoadAll(ctx, database, slices.Sorted(maps.Keys(fetches)),
		func(name string) bool { return f.allowCopy(fetches[name].name) },
		func(name string, t *table.Table, err error) { fetches[name].finish(t, err) })
}

// addListener calls listener, which must not block, once the fetch is done.
func (f *fetch) addListener(listener func(fetched)) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.isDone {
		listener(f.result)
		return
	}
	f.listeners = append(f.listeners, listener)
}

// finish sets the result, unless the fetch already has one.
func (f *fetch) finish(t *table.Table, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.isDone {
		return
	}
	f.isDone, f.result = true, fetched{t, err}
	for _, listener := range f.listeners {
		listener(f.result)
	}
	f.listeners = nil
}
