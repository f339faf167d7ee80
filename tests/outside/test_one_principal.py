"""People with tokens of their own, at a server that keeps one webhook for all who share a URL."""

from receivers import EMAIL_CONTACT, text_of
from sources import Sources


def test_each_of_three_people_gets_each_event(sources: Sources) -> None:
    parcels = sources.add("parcels", "http", "parcels.py")
    sources.start()
    watches = []
    for person in ["ada", "ben", "cem"]:
        sources.watcher.add(person, EMAIL_CONTACT)
        wish = {"person": person, "event": "parcel.arrived", "token": f"sample-{person}"}
        watches.append(sources.watch(parcels, **wish))

    for parcel in ["Sample One", "Sample Two"]:
        parcels.write("arrival", {"parcel": parcel})

        for _ in watches:
            assert parcel in text_of(sources.mailbox.take())
    for watch in watches:
        sources.assert_no_more_mail(watch, notices=2)
