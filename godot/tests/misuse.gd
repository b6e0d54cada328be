extends Studio
## Each mistake gives one error, which run.sh looks for, and the rest is still drawn.


func test_a_bad_value_leaves_the_old_one() -> void:
	var style := plain()
	style.width = -1
	style.axis = Vector3.ZERO
	check(style.width == 0.5 and style.axis == Vector3.BACK, "it was taken")


func test_no_property_takes_a_trail_from_its_node() -> void:
	for key: String in ["position", "orientation", "scale", "clock_offset", "clock_rate"]:
		check(not key in plain(), "a style has " + key)


func test_bad_positions_spoil_no_other_trail() -> void:
	var device := RenderingServer.get_rendering_device()
	var short := device.storage_buffer_create(16)
	var crowds: Array[KisekiCrowd3D] = [KisekiCrowd3D.new(), KisekiCrowd3D.new()]
	var style := plain()
	add_trail(1e20, style)
	for crowd in crowds:
		view.add_child(crowd)
	crowds[0].push([Vector3(NAN, 0, 0)])
	crowds[0].push([Vector3.ZERO], [Color.RED, Color.RED])
	crowds[0].cut(7)
	crowds[1].feed(short, -1)
	crowds[1].feed(short, 100)
	KisekiCrowd3D.new().free()
	await run([add_trail(-1, style)], 10)
	check_reach(await shoot(), -1, 0, "the good one")
	device.free_rid(short)
