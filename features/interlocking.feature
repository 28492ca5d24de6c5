Feature: Interlocking for a junction
  Two lines join at a set of points and run on to one platform. A third line runs past it.
  A signal clears only for a route that is set, and a route is set only over free track.

  @types @CT-1
  Scenario: The control table
    * the routes are exactly "North", "South" and "Bypass"
    * the tracks are exactly "Up", "Down", "Junction", "Platform" and "Loop"
    * these routes use these tracks:
      | route    | track      |
      | "North"  | "Up"       |
      | "North"  | "Junction" |
      | "North"  | "Platform" |
      | "South"  | "Down"     |
      | "South"  | "Junction" |
      | "South"  | "Platform" |
      | "Bypass" | "Loop"     |

  @types
  Scenario: What the interlocking remembers
    * the active routes are a set of routes
    * the green routes are a set of routes
    * the locked tracks are a set of tracks
    * the occupied tracks are a set of tracks

  @initial
  Scenario: At the start of the day
    * the active routes are empty
    * the green routes are empty
    * the locked tracks are empty
    * the occupied tracks are empty

  @invariant @HAZ-1
  Scenario: No two routes conflict
    * no active route uses a track of another active route

  @invariant @HAZ-2
  Scenario: A green signal leads over locked, empty track
    * every green route is in the active routes
    * no green route uses an occupied track
    * every track of every active route is in the locked tracks

  @reachable
  Scenario: Two trains can move at once
    * the number of green routes is 2

  @REQ-1 @operation:SetRoute
  Scenario: A route is set over free track
    When the signaller sets a route
    And the route is not in the active routes
    And no track of the route is in the locked tracks
    Then add the route to the active routes
    And add every track of the route to the locked tracks

  @REQ-2 @operation:SetRoute
  Scenario: Any other route is refused
    Given no other scenario applies
    When the signaller sets a route
    Then it should be refused

  @REQ-3 @operation:ClearSignal
  Scenario: The signal clears when the route is empty
    When the signaller clears a route
    And the route is in the active routes
    And no track of the route is in the occupied tracks
    Then add the route to the green routes

  @REQ-4 @operation:Enter
  Scenario: A train that enters puts the signal back to danger
    When a train enters a route
    And the route is in the green routes
    Then remove the route from the green routes
    And add every track of the route to the occupied tracks

  @REQ-5 @operation:Vacate
  Scenario: The train leaves the tracks one by one
    When a train vacates a track
    And the track is in the occupied tracks
    Then remove the track from the occupied tracks

  @REQ-6 @operation:ReleaseRoute
  Scenario: A route is released once it is empty and its signal is at danger
    When the signaller releases a route
    And the route is in the active routes
    And the route is not in the green routes
    And no track of the route is in the occupied tracks
    Then remove the route from the active routes
    And remove every track of the route from the locked tracks
