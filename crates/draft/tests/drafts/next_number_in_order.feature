Feature: Sequence numbers
  Scenario: Next in order
    Given the last number is 7
    When a frame arrives with number 8
    Then the last number should be 8
  Scenario: Next again
    Given the last number is 20
    When a frame arrives with number 21
    Then the last number should be 21
  Scenario: Gap
    Given the last number is 7
    When a frame arrives with number 10
    Then the frame should be rejected
  Scenario: Duplicate
    Given the last number is 7
    When a frame arrives with number 7
    Then the frame should be rejected
