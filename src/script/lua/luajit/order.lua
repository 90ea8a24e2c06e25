-- Table traversal in a fixed order, which luajit/lib_order.c adds to the VM. docs/lua.md states the order.

local native_order = require("table.order")

local order = {}

---@type fun(subject: table): function An iterator over the keys that the table has now.
order.walk = native_order.walk
---@type fun(subject: table, previous: any): any, any
order.next = native_order.next
---@type fun(meta: table, ages: integer[]?) Makes tables with this metatable look empty. With `ages`, they are entities.
order.conceal = native_order.conceal
---@type fun(object: table|function|thread) Counts an object as used as a key, as an assignment in a script does.
order.number = native_order.number
---@type fun(object: any?): integer An object's place among the keys, or 0. With no object, the latest place given out.
order.serial = native_order.serial
---@type fun(object: any, serial: integer)
order.set_serial = native_order.set_serial
---@type fun(from: integer, to: integer) Moves the places above `from` down to just above `to`.
order.move_newest = native_order.move_newest
---@type fun() Must be called after ages or places have changed.
order.forget = native_order.forget

return order
