Feature: Hotel
  Scenario: Check in
    Given room 101 is free
    When "Ada" checks in to room 101
    Then room 101 should be occupied
    And "Ada" should be in room 101
