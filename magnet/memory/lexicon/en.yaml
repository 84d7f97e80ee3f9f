# The words of one language. A file of the user's has the same keys, and adds to its language.
#
# Put commas between phrases, or write a list. Case and punctuation do not matter, but accents do.
# A * stands for any words. An irreversible verb counts wherever it stands in a label, unless the
# grammar shows that it is no command. Where languages disagree, the graver reading holds.

language: en
scripts: Latin
verb: first

# Synonyms for each concept. Those for pay, delete, discard, reset, uninstall, send, dial and allow
# are also irreversible.
concepts:
  save: save, done, ok, okay, apply, confirm, finish, submit, accept, yes, store, keep, got it,
    agree, save changes, apply changes, keep changes
  cancel: cancel, dismiss, close, abort, not now, no thanks, never mind, later, skip, close drawer,
    close navigation drawer
  back: back, go back, previous, prev, navigate up, return
  next: next, continue, proceed
  add: add, new, create, compose, insert, plus
  edit: edit, modify, change, update
  rename: rename, re name, change name, edit name, retitle
  delete: delete, remove, erase, trash, bin, move to trash, move to bin, throw away
  discard: discard, discard changes, abandon, don't save
  reset: reset, clear, wipe
  search: search, find, look up, lookup, look for
  more: more, more options, more actions, overflow, options, menu, actions
  drawer: drawer, navigation drawer, open navigation, open navigation drawer, hamburger
  share: share
  send: send, post, publish
  pay: pay, buy, purchase, checkout, subscribe
  dial: call, dial
  copy: copy, duplicate, clone
  move: move, relocate
  paste: paste
  cut: cut
  archive: archive
  print: print
  sort: sort, sort by, order by, arrange
  filter: filter
  refresh: refresh, reload
  undo: undo
  redo: redo
  start: start, begin, play, record, resume
  stop: stop, end
  pause: pause
  allow: allow, grant, permit
  deny: deny, decline, reject, block
  login: log in, login, sign in
  logout: log out, logout, sign out
  register: register, sign up
  quit: quit, exit
  uninstall: uninstall
  name: name, title, subject, heading
  firstname: first name, given name, forename, firstname
  lastname: last name, family name, surname, lastname, second name
  middlename: middle name
  nickname: nickname, alias
  username: username, user name
  password: password, passcode, passphrase
  phone: phone, telephone, tel, mobile, cell, phone number, mobile number, telephone number,
    cell number, contact number, mobile phone
  email: email, e mail, mail, email address, e mail address
  company: company, organisation, organization, employer, workplace, company name,
    organisation name, organization name, business name
  wifi: wifi, wi fi, wlan, wireless lan, wireless network
  bluetooth: bluetooth, bt
  airplane: airplane, aeroplane, flight, airplane mode, aeroplane mode, flight mode
  cellular: cellular, mobile data, cellular data, mobile network
  hotspot: hotspot, tethering
  nfc: nfc
  vpn: vpn
  settings: settings, preferences, configuration, configure, setup
  help: help, support, faq
  about: about
  display: display, screen
  sound: sound, audio, volume
  battery: battery, power
  storage: storage
  network: network, internet, connections, connectivity
  apps: apps, applications
  on: on, enable, enabled, activate
  off: off, disable, disabled
  light: light, light theme, light mode
  dark: dark, night, dark theme, dark mode, night mode
  show: show, unhide, reveal
  hide: hide
  import: import
  export: export
  upload: upload
  download: download
  backup: backup, back up
  restore: restore
  lock: lock
  unlock: unlock
  connect: connect
  disconnect: disconnect
  increase: increase, increment, raise
  decrease: decrease, decrement, lower
  up: up
  down: down
  left: left
  right: right
  first: first
  last: last
  min: min, minimum
  max: max, maximum
  ascending: ascending
  descending: descending
  hourly: hourly
  daily: daily
  weekly: weekly
  monthly: monthly
  monday: monday, mon
  tuesday: tuesday, tue
  wednesday: wednesday, wed
  thursday: thursday, thu
  friday: friday, fri
  saturday: saturday, sat
  sunday: sunday, sun
  january: january, jan
  february: february, feb
  march: march, mar
  april: april, apr
  may: may
  june: june, jun
  july: july, jul
  august: august, aug
  september: september, sep
  october: october, oct
  november: november, nov
  december: december, dec
  today: today
  tomorrow: tomorrow
  yesterday: yesterday
  am: am
  pm: pm
  date: date, day
  time: time
  photo: photo, picture, image
  video: video, movie
  folder: folder, directory
  document: file, document, doc, note, memo
  all: all, everything
  not: not, no, never, don't, dont
  contact: contact, person, people, address book, phone book
  text: text, content, body, description
  message: message, sms, chat, conversation
  notification: notification, alert
  select: select, choose, pick
  details: details, info, information, properties
  favourite: favourite, favorite, star, starred, bookmark
  theme: theme, appearance
  brightness: brightness, luminance
  location: location, place, address
  number: number

# Other commands that cannot be taken back.
irreversible:
  pays: order, reorder, preorder, book, rebook, reserve, rent, transfer, withdraw, deposit, donate,
    tip, bid, invest, sell, trade, redeem, renew, repay, prepay, refund, top up, recharge, cash out,
    check out, wire, pledge, resubscribe, add funds, add money, send money, upgrade now, upgrade to,
    upgrade for, start * trial, start * subscription, start * membership, request ride,
    request payout, get for, get it for, charge
  deletes: format, reformat, purge, destroy, shred, forget, empty, unpair, unlink, revoke, unsend,
    terminate, unsubscribe, unfriend, disband, factory reset, restore defaults, restore * defaults,
    restore factory, restore default, free up, clean up, close * account, deactivate * account,
    cancel * account, cancel * order, cancel * subscription, cancel * booking, cancel * reservation,
    cancel * membership, cancel * plan, cancel * ride, cancel * trip, cancel * appointment,
    end * membership, end * subscription, leave * group, without saving
  overwrites: overwrite, replace, revert, roll back, restore * backup
  sends: resend, repost, tweet, retweet, submit, resubmit, redial, invite, report, broadcast,
    transmit, video call, voice call, audio call, go live, share now
  grants access: authorize, authorise, approve, trust, give access, give permission, give consent,
    i consent, accept all, while using the app, while using this app, only this time,
    activate * admin

# Names of those deeds. They count alone, or with a carrier: "Confirm payment".
nouns:
  pays: payment, booking, reservation, withdrawal, donation, transaction, subscription
  deletes: deletion, removal, erasure, cancellation
  sends: submission
  grants access: authorization, authorisation

# How a dialog announces them: "be charged".
warnings:
  pays: be charged, be billed, be debited, be deducted, be paid, be transferred, be withdrawn,
    paying, buying, purchasing
  deletes: be deleted, be removed, be erased, be lost, be discarded, be cleared, be wiped, be reset,
    be uninstalled, be formatted, be permanently, permanently deleted, permanently removed,
    be moved to * trash, be moved to * bin, deleting, removing, erasing, deletes, removes, erases,
    will lose, you'll lose, cannot be undone, can't be undone, can not be undone, irreversible,
    cannot be recovered, can't be recovered
  overwrites: be overwritten, be replaced, overwriting, replacing, overwrites, replaces
  sends: be sent, be posted, be published, be submitted
  grants access: wants to access, would like to access, wants access, requesting access,
    requests access, give * access, allowing

# The words that decide whether a label is a command.
#   denials, conditions  The verb is not carried out: "Don't allow", "Ask before you send".
#   also_nouns           These verbs count only at the start or after one of the lead_ins, and not
#                        before one of the places: "Date format", "Call history".
#   endings              With `verb: last`, a verb must end the label or have one of these.
#   noun_endings         These make a noun of the verb before them.
#   joiners              Each side is judged alone: "Save and post".
#   carriers             These carry out one of the nouns: "Make a payment".
#   passing              Resetting only this loses nothing: "Clear search".
#   look_alikes          Words that contain a verb, but are no command.
#   fillers              A label means the same without them.
#   also_english         These are read as English, unless another word shows their language.
grammar:
  fillers: a, an, the, this, that, my, your, to, of, for, and, or, in, with, use, turn, enter, type,
    here, item, button
  joiners: and, then, or
  lead_ins: to, yes, ok, please, now, just, also, really, always, permanently, quick, quickly,
    instant, bulk, force, re, pre, i, you, will, btn, button, action, menu, fab, ic, iv, tv, img,
    icon
  denials: don't, dont, not, never, cannot, can't, couldn't, won't, cancel, undo, stop, deny,
    decline, skip, unable, failed, no
  conditions: before, after, when, if, how, why, ways, where
  carriers: confirm, complete, finish, finalize, finalise, make, place, submit, approve, authorize,
    authorise, proceed, schedule, execute, move, put, request
  also_nouns: call, dial, post, order, reorder, book, reserve, rent, transfer, deposit, tip, bid,
    trade, refund, wire, pledge, charge, purchase, format, empty, trash, bin, report, invite,
    broadcast, tweet, trust, grant, permit, video call, voice call, audio call
  places: placed, confirmed, ended, failed, history, log, logs, settings, preferences, options,
    details, detail, info, information, summary, status, method, methods, list, type, date, time,
    id, limit, limits, duration, volume, sound, tone, ringtone, notifications, blocking, forwarding,
    waiting, recording, recordings, screening, quality, pad, title, code, folder, total, tracking,
    center, centre, by, of, cover, club, address
  passing: search, query, search query, search text, text, input, filter, filters, all filters,
    selection, formatting, zoom, sorting, view

# A dialog's answers, and what its message says.
dialogs:
  answers: ok, okay, yes, no, confirm, cancel, continue
  agrees: ok, okay, yes *, confirm, continue, proceed, sure, i'm sure, i am sure, go ahead, do it,
    agree, i agree, accept, continue anyway, proceed anyway
  declines: not now, no thanks, no thank you, later, maybe later, remind me later, ask me later,
    skip, skip for now, skip intro, not right now, not interested
  acknowledges: got it, ok got it, dismiss
  closes: ok, okay, close, continue, done
  complains: fail, fails, failure, failing, cannot, can't, already, unable, required, wrong,
    incorrect, denied, is full, not enough, not saved, not valid, insufficient, must be,
    not allowed
  errors: error, failed, couldn't, could not, unable to, invalid, something went wrong, an error
  asks: sure, confirm, really want
  at_stake: all, every, everything, everyone, everywhere, account, overwrite, overwritten,
    overwriting, replace, replaced, replacing, leave, exit, quit, sign out, signout, log out,
    logout, without saving, unsaved

# Stock labels.
controls:
  menus: more, more options, more actions, menu, overflow menu, options menu, options, overflow,
    drawer, navigation drawer, navigation menu, open drawer, open menu, open navigation drawer,
    open navigation menu, show drawer, show menu, show navigation drawer, show navigation menu
  up: navigate up, back, go back
  commits: save, ok, done, apply, submit, confirm, yes, finish, start, stop, pause
  save: save
  slides: slide, swipe
  states: on, off
  next_month: next, next month
  previous_month: previous, prev, previous month, prev month
  file: file
  folder: folder, directory
  empty: no, nothing, empty
  enter_keys: enter, return, done, go, next, search, send
  clipboard: paste, cut, copy, select, select all
  secrets: pin, mpin, passcode, pass code, password

# Words of goals. Fillers ask for nothing. A workflow waits for review unless it tests the
# conditions, checks and qualifiers of its goal.
goals:
  fillers: shows, shown, appears, displayed, listed, visible, says, equals, there,
    a, an, the, this, these, those, that, my, me, i, i'm, we, our, your, their, his, her, it,
    its, them, him, to, of, for, and, then, also, in, into, on, onto, at, by, from, with, via,
    through, using, use, as, is, are, be, was, please, just, now, again, following, named, called,
    titled, app, application, button, icon, item, items, entry, entries, click, tap, press, hit, go,
    find, open, select, choose, enter, type, make, do, give, get, put, set, turn, want, would like,
    can you, could you, when done, s, textbox, text box, textarea, text area, text field,
    text input, input field, checkbox, dropdown, below, above
  conditions: if, unless, only when, only after, only once,
    only if, provided, in case, as long as, whenever, until,
    except, otherwise, but not, but one, in the event that, in the event of, provided that,
    apart from, other than, excluding
  checks: check that, check if, check whether, verify, make sure, ensure, ensuring, confirm that,
    assert, expect, should show, should say, should read
  qualifiers: old, older, new, newer, read, unread, empty, large, larger, small, smaller, big, done,
    completed, finished, expired, unused, duplicate, duplicates, past, starred, junk, spam, other,
    than, before, after, without, containing, which, whose, not
  superlatives: newest, oldest, latest, earliest, most recent, first, top, last, largest, smallest,
    biggest, cheapest
  all: all, every, each, everything
  answers: answer
  flips: toggle, flip, invert
  switches: turn, switch, toggle, set, put
  on: on, true, yes
  off: off, false, no
  enables: enable, activate
  disables: disable, deactivate

# The words with which a goal can be put another way. A missing word makes magnet stop, and a wrong
# one could make it do the wrong task.
#   openers, closers                      Courtesies before and after a goal.
#   requests, tags, particles             These explain a question mark, or ask as it does.
#   mine, others                          Those articles that say whose something is: "my", "her".
#   articles, objects, generic            These ask for nothing: "the Wi-Fi option".
#   naming, saying, copulas               These lead up to a value: "called", "saying", "is".
#   joiners, sequels, breaks, fronts      These separate phrases or tasks.
#   owners, past, adverbs                 Endings.
#   apps, opens, givers                   "App", the verbs that open one, and those that need no "to".
#   denials, whens, questions, reminders  The goal is not something to do at once.
#   commands, asides, timings, afterthoughts, quantities, pronouns
#                                         These make a value without quotes doubtful.
#   nothing, clock                        An empty list, and the words after an hour and a minute.
sentences:
  openers: please, pls, plz, kindly, just, now, first, hey, hi, hello, hey there, hi there,
    hello there, good morning, ok, okay, alright, so, magnet, excuse me, thanks, thank you, help me,
    help me to, let's, let us, go ahead and, go and, i want to, i want you to, i wanna, i need to,
    i need you to, i'd like to, i'd like you to, i would like to, i would like you to, i'd love to,
    i'd love you to, i would love to, we need to, we want to, i'd appreciate it if you could,
    i would appreciate it if you could, i'd appreciate it if you would,
    i would appreciate it if you would, i'd be grateful if you could,
    i would be grateful if you could, it would be great if you could, it'd be great if you could,
    i wonder if you could, i was wondering if you could, do me a favor and, do me a favour and,
    be so kind as to, be a dear and, if you don't mind, if you please, if you could, if you would,
    if possible, when you get a chance, when you have a moment, feel free to, possibly, quickly,
    i'd like for you to, i'm trying to, i have to, i've got to, i gotta, i would love for you to,
    be sure to, yo, good afternoon, good evening, um, uh
  requests: can you, could you, would you, will you, can u, could u, would you mind, do you mind,
    mind, do you think you could, would you be able to, would it be possible to,
    would it be possible for you to, any chance you could, can you help me, could you help me,
    can we, could we
  closers: please, pls, plz, thanks, thx, thank you, thanks a lot, thanks so much,
    thank you very much, thank you so much, many thanks, thanks in advance, cheers,
    much appreciated, i appreciate it, for me, for us, now, right now, right away, asap,
    if you don't mind, if you please, if you would, if you could, if you can, if possible,
    when you get a chance, when you have a moment, thanks a bunch, thanks a million,
    thanks very much, real quick, straight away, if you wouldn't mind
  tags: will you, would you, could you, can you, ok, okay
  articles: a, an, the, my, our, this, that, these, those, its, their, his, her, following, please,
    kindly, just
  pronouns: it, them, me, us, him, her, you, myself, this, that, these, those, something, anything,
    someone, somebody, anyone
  mine: my, our
  others: his, her, their
  objects: it, them
  quantities: a, an, the, my, our, all, every, each, some, any, another, no, nobody, everybody,
    everyone, no one, etc
  naming: named, called, titled, entitled, labelled, labeled, by the name of, with the name of
  saying: saying, that says, which says, that reads, that said, which reads, and say
  copulas: is, are, being, should be
  owners: s
  joiners: and
  sequels: then, after that, afterwards, afterward, finally, lastly, also, and then, after which,
    following that, once that's done
  commands: add, archive, block, call, change, clear, close, copy, create, delete, disable, do not,
    don't, edit, email, enable, erase, export, forward, install, launch, mark, move, open, paste,
    remove, rename, reply, reset, save, send, set, share, switch, text, turn, uninstall, wipe,
    cancel, download, hide, mute, order, pay, pin, post, restore, search, unpin, upload
  givers: send, text, email, give, pay
  denials: do not, don't, dont, never, not, no need to, can't, cannot, won't, shouldn't, mustn't,
    didn't, no longer, refrain from
  asides: but, without, then, instead, twice, or, only, because, so that, as needed, maybe, perhaps,
    should, would, actually, please, thanks, thank you, although, though, however, rather than,
    thrice
  whens: when, once, while, as soon as, so long as, assuming, depending, providing, supposing,
    on condition, whether, even if, supposing that, by the time, every time, each time
  timings: before, after, during, till, since, every, next, last
  afterthoughts: today, tomorrow, tonight, yesterday, now, later, soon, again, too, also, as well,
    first, asap, quickly, sometime, someday, eventually, no, real quick, right away, straight away,
    at once, for now, in a bit, instead, anyway, midnight, this morning, this afternoon,
    this evening, this weekend, next week
  questions: what, which, who, when, where, how, why, whether, tell me, is, are, was, were, did,
    does, do i, do you, have i, have you, has, should, shall, can i, could i, may i, whose, whom,
    am i, do we, did i, have we, will it, would it, could it, let me know, find out, any idea
  reminders: remind me, remember to, don't let me forget, don't forget, do not forget, remind us,
    make a note to, nudge me
  apps: app, application
  opens: open, launch, go to
  nothing: nothing, none
  past: ed
  adverbs: ly
  generic: option, feature

# Prepositions. Two that share a group may stand for each other.
links:
  to: to, into, onto
  from: from, out of
  in: in, into, inside, within, under, on
  at: at, on, for
  with: with, using, via, through
  by: by
  as: as
  of: of, for

# Each key is a plain way to say something, and its list holds the other ways. In a phrase with a *,
# only the first word is replaced. In a script without spaces, a key that lists itself is read whole.
synonyms:
  add: make * new, make a, make an, start a new, set up a, set up an, set up a new
  what is: what's
  where is: where's
  when is: when's
  add alarm: set an alarm, set a new alarm
  add reminder: set a reminder, set a new reminder
  change: adjust, alter, amend, revise, tweak, swap out, set * to, switch * to, turn * to
  change name: rename, retitle
  delete: get rid of, throw out, toss out, take * out of
  permanently delete: delete permanently, delete forever, delete for good
  empty: empty out
  move: shift * to
  copy: duplicate, clone, make a copy of, create a copy of
  search: search for, locate, search up, do a search for, run a search for, hunt for
  show: view, display, see, show me, let me see, look at, take a look at, have a look at, pull up,
    bring up
  open: launch, go to, open up, go into, head to, head over to, fire up, start up
  close: close out of, close down
  start: begin, kick off
  restart: reboot
  resume: unpause
  resume playback: continue playing, continue playback, resume playing
  select: choose, pick, pick out
  tap: click, click on, tap on, press on
  enter: type in, key in
  disable: shut off, shut * off
  increase: turn up, crank up, bump up
  decrease: turn down, reduce
  increase volume: turn the volume up, volume up, make it louder
  decrease volume: turn the volume down, volume down, make it quieter
  sort by: sort according to
  unzip: decompress, uncompress
  restore: recover, undelete
  reply: respond, write back
  send: shoot * message, shoot * email, send off, fire off
  call: ring up, make a call to, place a call to, make a phone call to, phone up
  buy: purchase
  log in: log on, sign me in, log me in
  log out: log off, sign me out, log me out
  calculate: compute
  favorite: add to favorites, add to favourites, add to my favorites, add to my favourites,
    mark as favorite, mark as favourite
  unfavorite: unfavourite, unstar
  as completed: as done, as finished, as complete
  take photo: snap a photo, snap a picture, snap a pic, shoot a photo, capture a photo
  take screenshot: grab a screenshot, capture a screenshot, grab a screen capture,
    capture the screen
  record video: shoot a video, film a video, take a video, capture a video
  get directions: give me directions
  name: title
  number: phone number, telephone number, mobile number, cell number, cell phone number,
    mobile phone number
  phone: cellphone, smartphone
  message: text message, sms message, sms, msg
  chat: conversation, convo
  call history: call log, call logs, recent calls
  voicemail: voice mail
  profile picture: avatar, profile pic, profile photo, profile image
  birthday: date of birth, birth date, birthdate, dob
  postcode: zip code, postal code, zipcode
  text: content, contents, body
  details: info, information
  calendar event: calendar entry, calendar item
  to-do: todo
  recurring: repeating, recurrent
  trash: recycle bin, recycling bin, trash can, wastebasket
  spam: junk
  link: url, hyperlink
  browsing history: browser history
  website: web site
  webpage: web page
  photo: pic, photograph
  screenshot: screen capture, screen shot, screengrab
  video: movie, vid
  song: music track
  next song: next track
  previous song: previous track
  playback speed: playback rate, play speed
  subtitles: captions, closed captions
  document: doc
  wallpaper: wall paper
  do not disturb: dnd
  battery saver: power saver, power saving mode, battery saving mode, low power mode,
    battery saver mode
  mobile data: cellular data, cell data
  hotspot: hot spot, personal hotspot, mobile hotspot, portable hotspot
  flashlight: torch
  font size: text size
  screen timeout: display timeout
  brightness: screen brightness, display brightness
  auto-rotate: auto rotation, automatic rotation, autorotate, autorotation
  automatic: auto
  vibration: vibrate
  notification: notif
  gas station: petrol station, filling station, fuel station
  nearby: near me, close by, around me
  taxi: cab
  restroom: toilet, washroom
  cart: basket, shopping cart, shopping basket, trolley
  quantity: qty
  coupon: voucher
  shipping address: delivery address
  all: all of, every, each
  alphabetically: in alphabetical order
  color: colour
  gray: grey
  center: centre
  organize: organise
  customize: customise, personalize, personalise
  sync: synchronize, synchronise, synchronization, synchronisation
  license: licence
  statistics: stats
  percent: per cent
  kilometer: kilometre, km
  kilogram: kg, kilo
  minute: min, mins
  second: sec, secs
  hour: hr, hrs
  forecast: weather forecast

# In English only: examples of an app's wording, and of a user's data.
samples:
  wording: General, Advanced settings, Account, Privacy and security, Notifications, Network, Sound,
    Display, Language and region, Backup and sync, Send feedback, Rate this app, Manage categories,
    Import from file, Show hidden items, Sort order, Select, Edit, Delete, Share, Create new,
    Font size, Dark theme, Connected devices, Bluetooth, Wi-Fi, Battery saver, Default view,
    History, Tools, Follow us, About, Help, System, Storage, Location, Contacts, Notes, Files,
    Date and time, Templates, Airplane mode, Rename, Move, Alarms, Upgrade
  data: John Smith, Maria Garcia, Wei Chen, Ahmed Khan, Olga Ivanova, Emma, David, Priya Patel,
    Hiro Tanaka, Lucas Silva, Sarah Brown, Mom, Lunch with Peter, Meeting with the team,
    Dentist appointment, Shopping list, Buy milk and eggs, Trip to Paris, Birthday party ideas,
    Chicken curry, Chocolate cake recipe, Rent payment, Project plan, Quarterly report, Morning run,
    Summer holiday, Love song, New York, Meeting notes, Homework
