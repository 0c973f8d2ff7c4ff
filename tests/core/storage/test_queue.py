from nichewire.storage.ports import Message


def test_messages_arrive_in_order_and_a_repeated_wake_up_is_not_dropped(queue_and_receive):
    queue, receive = queue_and_receive
    messages = [Message("wake", "news"), Message("wake", "news"), Message("醒", "news")]

    queue.send([])
    queue.send(messages)

    assert receive() == messages
