connect = Connect “{ $client }”?
    .published = It is described at { $host }.
    .unchecked = It has chosen that name itself, and nobody has checked it.
    .to-a-site = Access goes to { $host }.
    .to-a-program = Access goes to a program on this device, at { $address }.
    .only-if = Go on only if you have just asked your own assistant to connect. If someone sent you this link, do not.
    .allow = Allow
    .deny = Do not allow

not-connected = The assistant cannot connect
    .why = Its request cannot be accepted. Remove { $site } from the assistant, and add it again.
    .back = Go back to the assistant
    .back-to = Go back to { $host }

connect-expired = This request is too old
    .why = Nothing was connected. Go back to your assistant, and have it connect again.

connections = Connected assistants
    .none = No assistant is connected.
    .since = Connected on { $made }. Last used on { $used }.
    .end = Disconnect
    .how = To connect one, give it this address as an MCP server:
