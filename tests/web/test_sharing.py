from tests.helpers import Remote, answer, upload

TABLE = "name,height,group\n" + "".join(f"Secret {n},{n * 1.5},{'ab'[n % 2]}\n" for n in range(30))


def test_a_shared_run_keeps_its_history_and_hides_the_uploaded_file(client):
    table = answer(upload(client, TABLE.encode()), 201)["id"]
    first = Remote.create(client, "backprop", {"id": table})
    run = first.edit(20, "set_settings", model={"rate": 0.02})
    shared = Remote(client, answer(run.post(50, "share", None), 201))
    for step in (5, 20, 50, 80):
        assert shared.state(step) == run.state(step)
        seen = client.get(shared.page, params={"step": step}).text + client.get(shared.path).text
        assert not any(secret in seen for secret in (table, "Secret", first.about["id"], run.about["id"]))


def test_another_website_cannot_write_even_with_no_body(client):
    run = Remote.create(client, "backprop", "xor")
    response = client.post(f"{run.path}/steps/0/share", headers={"origin": "https://elsewhere.example"})
    assert response.status_code == 403


def test_a_room_does_not_lead_back_to_an_upload_even_through_undo(client):
    table = answer(upload(client, TABLE.encode()), 201)["id"]
    run = Remote.create(client, "backprop", {"id": table}).edit(0, "remove_pattern", row=0)
    room = answer(client.post("/api/rooms", json={"run": run.about["id"], "step": 7}), 201)
    shown = Remote(client, answer(client.get(f"/api/runs/{room['position']['run']}")))
    assert (shown.about["parent"], shown.state(7)) == (None, run.state(7))
